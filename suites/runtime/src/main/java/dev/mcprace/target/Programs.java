package dev.mcprace.target;

import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a program as a shell would. On Windows that is how npx leads to npx.cmd. */
public final class Programs {

    private Programs() {}

    /** The command with its program's whole path. */
    public static List<String> resolved(List<String> command, Map<String, String> env, Path cwd) {
        String program = command.get(0);
        String searchPath = env.entrySet().stream()
                .filter(variable -> variable.getKey().equalsIgnoreCase("PATH"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Objects.toString(System.getenv("PATH"), ""));
        Path path = find(program, searchPath, cwd, Platform.WINDOWS).orElseThrow(() -> notRunnable(program, cwd));
        List<String> whole = new ArrayList<>(List.of(path.toString()));
        command.stream().skip(1).forEach(word -> whole.add(Platform.WINDOWS ? onWindows(path, word) : word));
        return whole;
    }

    /** Windows joins the words into one line. Java leaves their quotes as they are, and cmd reads the line of a script. */
    static String onWindows(Path program, String word) {
        boolean script = program.toString().matches("(?is).*\\.(cmd|bat)");
        if (!word.contains("\"") && !(script && word.matches("(?s).*[&|<>^()].*"))) {
            return word;
        }
        return '"' + word.replaceAll("(\\\\*)(\"|\\z)", "$1$1$2").replace("\"", "\"\"") + '"';
    }

    private static SetupException notRunnable(String program, Path cwd) {
        if (new File(cwd.toFile(), program).exists() || new File(program).exists()) {
            return new SetupException("cannot start '" + program
                    + "': it is not executable, or not on PATH. Name its interpreter, or give its path.");
        }
        return new SetupException("cannot start '" + program + "': command not found"
                + (program.contains(" ") ? ". Give the command as separate words, without quotes." : ""));
    }

    public static Optional<Path> find(String program) {
        return find(
                program,
                Objects.toString(System.getenv("PATH"), ""),
                Path.of("").toAbsolutePath(),
                Platform.WINDOWS);
    }

    static Optional<Path> find(String program, String searchPath, Path cwd, boolean windows) {
        Stream<String> folders = program.contains("/") || program.contains(File.separator)
                ? Stream.of("")
                : Pattern.compile(File.pathSeparator).splitAsStream(searchPath);
        List<String> endings = windows ? List.of(".exe", ".cmd", ".bat", "") : List.of("");
        return folders.flatMap(folder ->
                        endings.stream().map(ending -> cwd.resolve(folder).resolve(program + ending)))
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst();
    }
}
