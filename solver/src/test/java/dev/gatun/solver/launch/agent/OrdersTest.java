package dev.gatun.solver.launch.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class OrdersTest {
    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {"./app", "a 'b'\n$(c) \u00e9", "a\0b"})
    void theyReachTheAgentAsOneWordThatNoShellChanges(String program) {
        Orders orders = new Orders("0f", Orders.Scope.STEP, "", Optional.ofNullable(program), true, 2e-4);

        assertThat(orders.word()).matches("[\\w:-]+");
        assertThat(Orders.parse(orders.word())).isEqualTo(orders);
    }
}
