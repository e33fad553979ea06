package dev.gatun.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceSupportTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # MPI claims, uses UCX, UCX knows CUDA
            true,  true,  true,  SAFE
            true,  false,      , SAFE
            true,  true,  false, UCX_LACKS_CUDA
                ,  true,  false, UCX_LACKS_CUDA
            false, true,  true,  MPI_LACKS_CUDA
            true,  true,       , UNKNOWN
                ,  true,  true,  UNKNOWN
                ,  false,      , UNKNOWN
            """)
    void needsAYesFromEveryLayer(Boolean claims, boolean usesUcx, Boolean knows, DeviceSupport expected) {
        assertThat(DeviceSupport.of(Optional.ofNullable(claims), usesUcx, Optional.ofNullable(knows)))
                .isEqualTo(expected);
    }
}
