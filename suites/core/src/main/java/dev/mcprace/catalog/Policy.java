package dev.mcprace.catalog;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which tools may be called. We call real tools, so the default has to be harmless. */
public record Policy(
        boolean allowWrites,
        boolean realState,
        Set<String> only,
        Set<String> skipped,
        Set<String> allowed,
        Set<String> reading,
        Set<String> writing) {
    public static final String NEEDS_WRITES = "not marked read-only; needs --allow-writes";

    private static final Pattern OUTSIDE_PATH =
            Pattern.compile("^(/|~|[A-Za-z]:[\\\\/]|\\\\\\\\|file:)|(^|[\\\\/])\\.\\.([\\\\/]|$)");

    public Policy(boolean allowWrites, boolean realState, Set<String> only, Set<String> skipped) {
        this(allowWrites, realState, only, skipped, Set.of(), Set.of(), Set.of());
    }

    /** The user's word outranks the tool's annotation. */
    public boolean writes(Tool tool) {
        return writing.contains(tool.name()) || !(isAmong(reading, tool) || tool.hints("readOnlyHint"));
    }

    /** The tools, those that may be called split into their actions. Each action has to pass {@link #objection} too. */
    public List<Tool> callable(List<Tool> tools) {
        return tools.stream()
                .flatMap(tool -> objection(tool).isPresent() ? Stream.of(tool) : Actions.split(tool).stream())
                .toList();
    }

    /** Why the tool must not be called, if it must not. */
    public Optional<String> objection(Tool tool) {
        if (isAmong(skipped, tool)) {
            return Optional.of("named by --skip-tool");
        }
        if (!only.isEmpty() && !only.contains(tool.name())) {
            return Optional.of("not named by --tool");
        }
        Optional<String> hazard = hazard(tool);
        if (hazard.isPresent()) {
            return hazard.map(why -> why + "; needs --allow-tool");
        }
        return writes(tool) && !allowWrites ? Optional.of(NEEDS_WRITES) : Optional.empty();
    }

    /** How it seems to reach outside the server, unless the user has named the tools. */
    public Optional<String> hazard(Tool tool) {
        return only.isEmpty() && !vouchesFor(tool) ? Hazards.of(tool, allowWrites && !realState) : Optional.empty();
    }

    /** Whether the user has said that it is safe. */
    public boolean vouchesFor(Tool tool) {
        return only.contains(tool.name())
                || allowed.stream().anyMatch(glob -> matches(glob, tool.name()) || glob.equals(tool.label()));
    }

    /** Whether the user has left it out, so that a pass does not need it. */
    public boolean waives(Tool tool) {
        return isAmong(skipped, tool) || (!only.isEmpty() && !only.contains(tool.name()));
    }

    private static boolean isAmong(Set<String> names, Tool tool) {
        return names.contains(tool.name()) || names.contains(tool.label());
    }

    private static boolean matches(String glob, String name) {
        return name.matches(
                Pattern.quote(glob).replaceAll("\\*+", "\\\\E.*\\\\Q").replace("?", "\\E.\\Q"));
    }

    public static boolean mayRead(String resourceUri) {
        return mayReuse(resourceUri.replaceFirst("^file://(?=\\{dir})", "")) && !Hazards.namesSecrets(resourceUri);
    }

    /** Whether a value from the server may go back to it as an argument. The scratch folder is written {dir} here. */
    public static boolean mayReuse(String value) {
        return !Hazards.isUrl(value) && !OUTSIDE_PATH.matcher(value).find();
    }

    /** A misspelt name would silently call a tool that the user meant to skip. */
    public void requireKnownNames(Collection<String> offered) {
        Stream.concat(
                        Stream.of(only, skipped, reading, writing)
                                .flatMap(Set::stream)
                                .filter(name -> !offered.contains(name)),
                        allowed.stream().filter(glob -> offered.stream().noneMatch(name -> matches(glob, name))))
                .findFirst()
                .ifPresent(name -> {
                    throw new SetupException(
                            "the server lists no tool '" + name + "'." + Text.suggestion(name, offered));
                });
    }
}
