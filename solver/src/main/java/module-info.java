/** The solver. It ships as one jar on the class path; being a module holds it to the library's exported API. */
@SuppressWarnings("requires-automatic") // jelf and FontBox have no module descriptor.
module dev.gatun.solver {
    requires com.fasterxml.jackson.core;
    requires com.fasterxml.jackson.jr.ob;
    requires com.samskivert.jmustache;
    requires de.siegmar.fastcsv;
    requires dev.gatun;
    requires info.picocli;
    requires info.picocli.codegen;
    requires java.desktop;
    requires java.logging;
    requires java.xml;
    requires jelf;
    requires org.apache.commons.io;
    requires org.apache.commons.text;
    requires org.apache.fontbox;
    requires org.apache.pdfbox.io;
    requires static com.google.auto.service;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    uses dev.gatun.solver.diagnosis.faults.Fault;
}
