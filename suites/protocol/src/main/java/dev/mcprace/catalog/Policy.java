package dev.mcprace.catalog;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which tools may be called. We call real tools, so the default has to be harmless.
 *
 * @param supplied the keys of the user's {@code values}
 */
public record Policy(
        boolean allowWrites,
        boolean realState,
        Set<String> only,
        Set<String> skipped,
        Set<String> allowed,
        Set<String> reading,
        Set<String> writing,
        Set<String> supplied,
        ToolFilter filter) {
    /** After a name, for a tool that is listed only later. Without it, a name that is not listed is taken for a slip. */
    public static final String IF_LISTED = " (if listed)";

    public static final String NEEDS_WRITES = "not marked read-only; needs --allow-writes";

    public static final String ERASES_UNPROVED =
            "it erases, and no write has shown that the state is in {dir}; needs --sandbox or --allow-tool";
    private static final String ANY = "*";
    private static final Pattern OUTSIDE_PATH =
            Pattern.compile("^(/|~|[A-Za-z]:[\\\\/]|\\\\\\\\|file:)|(^|[\\\\/])\\.\\.([\\\\/]|$)");

    public Policy(boolean allowWrites, boolean realState, Set<String> only, Set<String> skipped) {
        this(allowWrites, realState, only, skipped, Set.of(), Set.of(), Set.of());
    }

    public Policy(
            boolean allowWrites,
            boolean realState,
            Set<String> only,
            Set<String> skipped,
            Set<String> allowed,
            Set<String> reading,
            Set<String> writing) {
        this(allowWrites, realState, only, skipped, allowed, reading, writing, Set.of(), ToolFilter.NONE);
    }

    public Policy supplying(Set<String> fields) {
        return new Policy(allowWrites, realState, only, skipped, allowed, reading, writing, fields, filter);
    }

    public Policy filtered(ToolFilter other) {
        return new Policy(allowWrites, realState, only, skipped, allowed, reading, writing, supplied, other);
    }

    /** For a server that can reach nothing, so that no tool is a hazard. */
    public Policy allowingAll() {
        return new Policy(
                allowWrites,
                realState,
                only,
                skipped,
                Stream.concat(allowed.stream(), Stream.of(ANY)).collect(Collectors.toSet()),
                reading,
                writing,
                supplied,
                filter);
    }

    public Policy onRealState() {
        return new Policy(allowWrites, true, only, skipped, allowed, reading, writing, supplied, filter);
    }

    /** The user's word outranks the tool's annotation. */
    public boolean writes(Tool tool) {
        return declaresWrite(tool) || !(isAmong(reading, tool) || tool.hints("readOnlyHint"));
    }

    public boolean declaresWrite(Tool tool) {
        return isAmong(writing, tool);
    }

    /** The tools, those that may be called split into their actions. Each action has to pass {@link #objection} too. */
    public List<Tool> callable(List<Tool> tools) {
        return tools.stream()
                .flatMap(tool -> objection(tool).isPresent() ? Stream.of(tool) : split(tool).stream())
                .toList();
    }

    /** A tool that only reads gets no SQL that writes, and the user's own statements take the place of ours. */
    public List<Tool> split(Tool tool) {
        List<Tool> actions = Actions.split(tool);
        return actions.size() != 1 || !actions.get(0).action().isEmpty()
                ? actions
                : Sql.field(actions.get(0))
                        .filter(field -> !supplied.contains(field) && !supplied.contains(tool.name() + "." + field))
                        .map(field -> Sql.split(actions.get(0), field, writes(tool)))
                        .orElse(actions);
    }

    /** Why the tool must not be called, if it must not. */
    public Optional<String> objection(Tool tool) {
        if (filter.excludes(tool.name())) {
            return Optional.of("turned off in --config");
        }
        if (isAmong(skipped, tool)) {
            return Optional.of("named by --skip-tool");
        }
        if (!only.isEmpty() && !isAmong(only, tool.name())) {
            return Optional.of("not named by --tool");
        }
        Optional<String> hazard = hazard(tool);
        if (hazard.isPresent()) {
            return hazard.map(why -> why + "; needs --sandbox or --allow-tool");
        }
        return writes(tool) && !allowWrites ? Optional.of(NEEDS_WRITES) : Optional.empty();
    }

    /** How it seems to reach outside the server, unless the user has named the tools. */
    public Optional<String> hazard(Tool tool) {
        return only.isEmpty() && !vouchesFor(tool) ? Hazards.of(tool, allowWrites && !realState) : Optional.empty();
    }

    /** Whether the user has said that it is safe. */
    public boolean vouchesFor(Tool tool) {
        return isAmong(only, tool.name())
                || isAmong(allowed, tool)
                || allowed.stream().anyMatch(glob -> matches(glob, tool.name()));
    }

    /** Such a tool is held back until something has shown that what it would erase is throwaway state. */
    public boolean erasesUnasked(Tool tool) {
        return writes(tool) && !vouchesFor(tool) && Tool.erases(tool.label());
    }

    /** Whether the user has left it out, so that a pass does not need it. */
    public boolean waives(Tool tool) {
        return filter.excludes(tool.name())
                || isAmong(skipped, tool)
                || (!only.isEmpty() && !isAmong(only, tool.name()));
    }

    private static boolean isAmong(Set<String> names, Tool tool) {
        return isAmong(names, tool.name()) || isAmong(names, tool.label());
    }

    private static boolean isAmong(Set<String> names, String name) {
        return names.contains(name) || names.contains(name + IF_LISTED);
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
                        allowed.stream()
                                .filter(glob ->
                                        !glob.equals(ANY) && offered.stream().noneMatch(name -> matches(glob, name))))
                .filter(name -> !name.endsWith(IF_LISTED))
                .findFirst()
                .ifPresent(name -> {
                    throw new SetupException(
                            "the server lists no tool '" + name + "'." + Text.suggestion(name, offered));
                });
    }
}
