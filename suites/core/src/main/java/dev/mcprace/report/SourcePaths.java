package dev.mcprace.report;

import java.io.File;
import java.util.Optional;

/** Where a server's source file is, as seen from the working folder. */
final class SourcePaths {
    private SourcePaths() {}

    /** Empty if it lies elsewhere. A hook's word is only text, so it is never opened. */
    static Optional<String> relative(String file) {
        String here = new File("").getAbsolutePath() + File.separator;
        return Optional.of(file).filter(path -> path.startsWith(here)).map(path -> path.substring(here.length()));
    }
}
