package dev.mcprace.report;

import java.io.File;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a server's source file is, as seen from the working folder or from its repository. */
final class SourcePaths {
    private SourcePaths() {}

    /** Empty if it lies elsewhere. A hook's word is only text, so it is never opened. */
    static Optional<String> relative(String file) {
        String here = new File("").getAbsolutePath() + File.separator;
        return Optional.of(file).filter(path -> path.startsWith(here)).map(path -> path.substring(here.length()));
    }

    /** A URI from the root of the repository that we work in, or else from the working folder. Empty if the file lies elsewhere. */
    static Optional<String> inRepository(String file) {
        File here = new File("").getAbsoluteFile();
        File root = Stream.iterate(here, Objects::nonNull, File::getParentFile)
                .filter(folder -> new File(folder, ".git").exists())
                .findFirst()
                .orElse(here);
        return Optional.of(
                        root.toURI().relativize(new File(file).getAbsoluteFile().toURI()))
                .filter(uri -> !uri.isAbsolute())
                .map(URI::toASCIIString);
    }
}
