package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Database;
import dev.mcprace.world.Identity;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.Users;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Keeps header and variable values out of all output, even where the server echoes them. */
public final class Secrets {
    public static final String WITHHELD = "[withheld]";

    private static final int SHORTEST = 8;
    /** What may stand in place of the rest of a value, where a text was clipped or normalized. */
    private static final List<String> CUTS = List.of("...", "<id>", "<time>", "<masked>", "*");

    private static final Pattern SECRET_OPTION = Pattern.compile(
            "(?im)^(?:-[\\w-]*(?:key|token|secret|password)[=\\n]|[\\w-]*(?:key|token|secret|password)=|authorization: *)(?!-)(.+)$");
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^/:@\\s]*:([^/@\\s]+(?:@[^/?#@\\s]*)*)@");
    /** The parts of a URL that are secret by their place, however short. The groups stay. */
    private static final Pattern IN_PLACE =
            Pattern.compile("(?i)(://)[^/?#]+(@)|([?&][\\w-]*(?:key|token|secret|password|auth|sig)=)[^&#]+");

    private static final int SHORTEST_IN_PATH = 20;

    private static final Pattern NAMED = Pattern.compile("\\[withheld:([^\\]]+)]");

    private final Map<String, String> variables;
    private final Map<String, String> inPlace = new LinkedHashMap<>();
    private final Map<String, Pattern> escapings = new ConcurrentHashMap<>();
    private final Set<String> issued = new HashSet<>();
    private volatile List<String> values = List.of();

    public Secrets(TargetSpec target) {
        this.variables = target.env();

        Stream<String> given = Stream.concat(target.env().values().stream(), target.headers().values().stream())
                .filter(value -> !isTemplate(value));
        Database database = target.backends().database();
        add(Stream.of(
                        given,
                        inUrl(target.url()),
                        inCommand(target.command()),
                        inCommand(List.copyOf(target.env().values())),
                        target.users().identities().stream().flatMap(Identity::secrets),
                        target.backends().upstreams().values().stream().flatMap(Secrets::inUrl),
                        inCommand(
                                database == null
                                        ? List.of()
                                        : List.of((database.source() + " " + Objects.toString(database.migrate(), ""))
                                                .replaceAll("['\"]", "")
                                                .split("\\s+", -1))),
                        Objects.requireNonNullElse(target.secrets(), List.<String>of()).stream())
                .flatMap(some -> some));
        IN_PLACE.matcher(Objects.toString(target.url(), ""))
                .results()
                .forEach(part -> inPlace.put(
                        part.group(),
                        part.group(3) == null ? part.group(1) + WITHHELD + part.group(2) : part.group(3) + WITHHELD));
    }

    private synchronized void addIssued() {
        if (issued.size() < IssuedSecrets.all().size()) {
            add(IssuedSecrets.all().stream().filter(issued::add));
        }
    }

    private void add(Stream<String> more) {
        Comparator<String> longestFirst =
                Comparator.comparingInt(String::length).reversed();
        List<String> secrets = more
                // A key of many lines is indented or cut where it is shown.
                .flatMap(value -> Stream.concat(Stream.of(value), value.lines().map(String::strip)))
                // "Bearer abc" is often echoed as "abc" alone.
                .flatMap(value -> Stream.of(value, value.replaceFirst("^[A-Za-z]+ +(?=\\S+$)", "")))
                .filter(value ->
                        value.length() >= SHORTEST && Revision.find(value).isEmpty())
                .distinct()
                .sorted(longestFirst)
                .toList();
        values = Stream.concat(values.stream(), secrets.stream().flatMap(Spellings::usual))
                .distinct()
                .sorted(longestFirst)
                .toList();
        values.forEach(Text::neverClip);
        secrets.forEach(value -> Spellings.anyEscaping(value).ifPresent(pattern -> escapings.put(value, pattern)));
    }

    /** The value of an option that is named like a secret, and the password in any URL. */
    private static Stream<String> inCommand(List<String> command) {
        String words = String.join("\n", command);
        return Stream.of(SECRET_OPTION, URL_PASSWORD)
                .flatMap(pattern -> pattern.matcher(words).results())
                .map(match -> match.group(1))
                .filter(value -> !isTemplate(value));
    }

    private static Stream<String> inUrl(@Nullable String url) {
        HttpUrl parsed = url == null ? null : HttpUrl.parse(url.replace(TargetSpec.PORT, "1"));
        if (parsed == null) {
            return Stream.empty();
        }
        Stream<String> query = Stream.concat(
                IntStream.range(0, parsed.querySize())
                        .mapToObj(parsed::queryParameterValue)
                        .filter(Objects::nonNull),
                Pattern.compile("[?&][^=&]*=([^&#]*)").matcher(url).results().map(match -> match.group(1)));
        return Stream.concat(
                Stream.of(
                        parsed.password(),
                        parsed.encodedPassword(),
                        parsed.username().isEmpty()
                                ? ""
                                : okhttp3.Credentials.basic(parsed.username(), parsed.password()),
                        parsed.password().isEmpty() ? parsed.username() : ""),
                Stream.concat(
                        query,
                        parsed.pathSegments().stream()
                                .filter(segment ->
                                        segment.length() >= SHORTEST_IN_PATH && segment.matches(".*\\d.*"))));
    }

    /** Replay needs these to stay in scratch state. */
    public static boolean isTemplate(String value) {
        return value.contains(TargetSpec.DIR)
                || value.contains(TargetSpec.PORT)
                || Backends.PLACEHOLDER.matcher(value).find();
    }

    /** A variable may be a tool's name, or a word of one. That is no secret, and findings and baselines need the name. */
    public synchronized Secrets sparing(Collection<String> tools) {
        values = values.stream()
                .filter(value -> tools.stream()
                        .noneMatch(
                                tool -> tool.equals(value) || Text.words(tool).contains(value)))
                .toList();
        return this;
    }

    public String scrub(String text) {
        addIssued();
        String scrubbed = text;
        for (Map.Entry<String, String> part : inPlace.entrySet()) {
            scrubbed = scrubbed.replace(part.getKey(), part.getValue());
        }
        boolean escapes = text.indexOf('\\') >= 0 || text.indexOf('%') >= 0;
        for (String value : values) {
            scrubbed = scrubbed.replace(value, WITHHELD);
            Pattern escaping = escapes ? escapings.get(value) : null;
            scrubbed = withoutCutCopies(
                    escaping == null ? scrubbed : escaping.matcher(scrubbed).replaceAll(WITHHELD), value);
        }
        return scrubbed;
    }

    private static String withoutCutCopies(String text, String value) {
        int length = SHORTEST;
        while (length < value.length()
                && (text.contains(value.substring(0, length))
                        || text.contains(value.substring(value.length() - length)))) {
            length++;
        }
        String scrubbed = text;
        while (--length >= SHORTEST) {
            for (String cut : CUTS) {
                scrubbed = scrubbed.replace(value.substring(0, length) + cut, WITHHELD + cut)
                        .replace(cut + value.substring(value.length() - length), cut + WITHHELD);
            }
        }
        return scrubbed;
    }

    public JsonNode scrub(JsonNode json) {
        addIssued();
        if ((values.isEmpty() && inPlace.isEmpty()) || !(json.isContainerNode() || json.isTextual())) {
            return json;
        }
        if (json.isObject()) {
            ObjectNode copy = Json.object();
            // Our own field names are plain words, which a variable's value may be too.
            json.forEachEntry(
                    (name, value) -> copy.set(name.matches("[a-zA-Z]{1,16}") ? name : scrub(name), scrub(value)));
            return copy;
        }
        return json.isArray()
                ? Json.array(json.valueStream().map(this::scrub).toArray())
                : TextNode.valueOf(scrub(json.asText()));
    }

    /** Puts a variable's name where its value stands, for {@link #refilled} to undo. */
    String named(String text) {
        String named = text;
        for (String value : values) {
            for (Map.Entry<String, String> variable : variables.entrySet()) {
                named = variable.getValue().equals(value)
                        ? named.replace(value, "[withheld:" + variable.getKey() + "]")
                        : named;
            }
        }
        return named;
    }

    /** A name with no value stays. */
    public static String refilled(String text, Map<String, String> variables) {
        return NAMED.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(variables.getOrDefault(match.group(1), match.group())));
    }

    public static boolean lacksSomething(String text) {
        return text.contains(WITHHELD) || NAMED.matcher(text).find();
    }

    /** The target as it may be stored. */
    public TargetSpec withhold(TargetSpec target) {

        return new TargetSpec(
                        target.command(),
                        target.url(),
                        withhold(target.env()),
                        withhold(target.headers()),
                        target.cwd(),
                        target.setup(),
                        target.container(),
                        withhold(target.backends()),
                        new Users(
                                target.users().names().stream()
                                        .map(name -> new Identity(name, Map.of(), null, null))
                                        .toList(),
                                false),
                        null,
                        null)
                .map(this::scrub);
    }

    private static Backends withhold(Backends backends) {
        Database database = backends.database();
        return new Backends(
                database == null
                        ? null
                        : new Database(withoutPassword(database.source()), database.image(), database.migrate()),
                backends.upstreams(),
                backends.replicas());
    }

    /** However short it is. */
    public static String withoutPassword(String url) {
        return URL_PASSWORD
                .matcher(url)
                .replaceFirst(match -> Matcher.quoteReplacement(
                        match.group().replace(":" + match.group(1) + "@", ":" + WITHHELD + "@")));
    }

    private static Map<String, String> withhold(Map<String, String> named) {
        Map<String, String> kept = new LinkedHashMap<>();
        named.forEach((name, value) -> kept.put(name, isTemplate(value) ? value : WITHHELD));
        return kept;
    }
}
