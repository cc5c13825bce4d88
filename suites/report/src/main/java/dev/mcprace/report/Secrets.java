package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.history.Event;
import dev.mcprace.report.SecretIndex.Copy;
import dev.mcprace.report.SecretIndex.Likeness;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Database;
import dev.mcprace.world.Identity;
import dev.mcprace.world.Secret;
import dev.mcprace.world.SecretNames;
import dev.mcprace.world.Setup;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.Users;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every secret of a run out of all output, even where the server echoes it. Whatever their source, secrets are
 * values with names: output gets {@code [withheld]}, and what must run again gets the name.
 */
public final class Secrets {
    public static final String WITHHELD = "[withheld]";

    /** Clipping a text takes longer with each. Of the others, a start of 8 characters is still found. */
    private static final int MOST_UNCLIPPED = 200;

    private static final Pattern BEFORE_JSON_VALUE = Pattern.compile("(\\\\*\")\\s*:\\s*\\z");
    private static final Pattern SCHEME = Pattern.compile("^[A-Za-z]+ +(?=\\S+$)");
    private static final Pattern UNFIT_FOR_NAME = Pattern.compile("[\\[\\]\"\\\\#=\\p{Cntrl}]");
    private static final Pattern PLAIN_WORD = Pattern.compile("[a-zA-Z]{1,16}");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private static final Pattern SECRET_OPTION = Pattern.compile(
            "(?im)^(?:-[\\w-]*(?:key|token|secret|password)[=\\n]|[\\w-]*(?:key|token|secret|password)=|authorization: *)(?!-)(.+)$");
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^/:@\\s]*:([^/@\\s]+(?:@[^/?#@\\s]*)*)@");
    /** The parts of a URL that are secret by their place, however short. The groups stay. */
    private static final Pattern IN_PLACE =
            Pattern.compile("(?i)(://)[^/?#]+(@)|([?&][\\w-]*(?:key|token|secret|password|auth|sig)=)[^&#]+");

    private static final int SHORTEST_IN_PATH = 20;

    private final Map<String, String> byName = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> namesBySource = new HashMap<>();
    private final Map<String, String> inPlace = new LinkedHashMap<>();
    private final Set<Secret> known = new LinkedHashSet<>();
    private final Set<String> issued = new HashSet<>();
    private final StartingFiles startingFiles;
    private SecretIndex index = new SecretIndex();

    public Secrets(TargetSpec target) {
        target.env().forEach((name, value) -> {
            if (!isTemplate(value)) {
                add(new Secret(name, SecretNames.ofField(name) ? SecretFinder.lastPart(name) : "", value));
            }
        });
        SecretFinder setup = new SecretFinder("setup");
        target.setup().calls().forEach(setup::inCalls);
        startingFiles = new StartingFiles(target.setup().folder());
        Stream.of(
                        setup.found(),
                        Objects.requireNonNullElse(target.secrets(), List.<Secret>of()),
                        startingFiles.secrets())
                .forEach(this::addAll);
        Stream.concat(target.env().values().stream(), Stream.of(String.join(" ", target.command())))
                .flatMap(text -> new SecretFinder("").inText(text).found().stream())
                .forEach(secret -> add(new Secret("", secret.field(), secret.value())));
        List<String> words = target.command();
        IntStream.range(1, words.size())
                .filter(i -> words.get(i - 1).matches("-[\\w-]+") && SecretNames.ofField(words.get(i - 1)))
                .filter(i -> !words.get(i).startsWith("-") && !isTemplate(words.get(i)))
                .forEach(i -> add(new Secret("", words.get(i - 1), words.get(i))));

        Stream<String> given = target.headers().values().stream().filter(value -> !isTemplate(value));

        Stream.of(
                        given,
                        inUrl(target.url()),
                        inCommand(target.command()),
                        inCommand(List.copyOf(target.env().values())),
                        target.users().identities().stream().flatMap(Identity::secrets),
                        target.backends().runningDoubles().stream().flatMap(Secrets::inUrl),
                        target.backends().databases().stream()
                                .flatMap(database -> inCommand(
                                        List.of((database.source() + " " + Objects.toString(database.migrate(), ""))
                                                .replaceAll("['\"]", "")
                                                .split("\\s+", -1)))))
                .flatMap(some -> some)
                .map(Secret::unnamed)
                .forEach(this::add);
        IN_PLACE.matcher(Objects.toString(target.url(), ""))
                .results()
                .forEach(part -> inPlace.put(
                        part.group(),
                        part.group(3) == null ? part.group(1) + WITHHELD + part.group(2) : part.group(3) + WITHHELD));
    }

    private void addIssued() {
        if (issued.size() < IssuedSecrets.all().size()) {
            IssuedSecrets.all().stream()
                    .filter(issued::add)
                    .map(Secret::unnamed)
                    .forEach(this::add);
        }
    }

    public synchronized void addAll(Collection<Secret> more) {
        more.forEach(this::add);
    }

    private void add(Secret given) {
        String value = given.value();
        if (Withheld.isIn(value)) {
            return;
        }
        Secret secret = new Secret(given.name().isEmpty() ? "" : nameFor(given), given.field(), value);
        // A key of many lines is indented or cut where it is shown, and "Bearer abc" is often echoed as "abc" alone.
        Stream<String> parts = Stream.concat(
                value.lines().map(String::strip),
                Stream.of(SCHEME.matcher(value).replaceFirst("")));
        Stream.concat(
                        Stream.of(secret),
                        parts.filter(part -> !part.equals(value)).map(Secret::unnamed))
                // The password "password" cannot be hidden, and the field of that name must stay.
                .filter(each -> !each.value().isBlank()
                        && !each.field().contains(each.value())
                        && Revision.find(each.value()).isEmpty())
                .filter(known::add)
                .forEach(each -> {
                    index.add(each);
                    if (each.value().length() >= SecretIndex.SHORTEST && known.size() <= MOST_UNCLIPPED) {
                        Text.neverClip(each.value());
                        Text.neverClip(
                                Json.write(TextNode.valueOf(each.value())).replaceAll("^\"|\"$", ""));
                    }
                });
    }

    /** The second value of one name is NAME.2, and so on. */
    private String nameFor(Secret secret) {
        String first = UNFIT_FOR_NAME.matcher(secret.name()).replaceAll("_");
        Map<String, String> names = namesBySource.computeIfAbsent(first, none -> new HashMap<>());
        String name = names.getOrDefault(secret.value(), names.isEmpty() ? first : first + "." + (names.size() + 1));
        names.put(secret.value(), name);
        byName.putIfAbsent(name, secret.value());
        return name;
    }

    /** For {@link Withheld#refilled}. */
    public synchronized Map<String, String> byName() {
        return Map.copyOf(byName);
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
        Set<String> spared = tools.stream()
                .flatMap(tool -> Stream.concat(Stream.of(tool), Text.words(tool).stream()))
                .collect(Collectors.toSet());
        if (known.removeIf(
                secret -> secret.value().length() >= SecretIndex.SHORTEST && spared.contains(secret.value()))) {
            index = new SecretIndex();
            known.forEach(index::add);
        }
        return this;
    }

    public String scrub(String text) {
        return replaced(text, Set.of());
    }

    public JsonNode scrub(JsonNode json) {
        return replaced("", json, Set.of());
    }

    /** Scrubs, and leaves a secret's name wherever {@link Withheld#refilled} can put it back. */
    JsonNode named(JsonNode json) {
        return replaced("", json, Set.of(Likeness.EXACT));
    }

    /** The same for an event, whose frame is parsed, and so unescaped, before anything is put back. */
    JsonNode named(Event event) {
        return replaced("", Json.tree(event), Set.of(Likeness.EXACT, Likeness.ESCAPED));
    }

    /** The files as they may be stored. */
    Snapshot scrub(Snapshot files) {
        return startingFiles.withoutPrivate(files).mapText(this::scrub);
    }

    private synchronized List<Copy> copiesIn(String text) {
        addIssued();
        return index.isEmpty() ? List.of() : index.copiesIn(text);
    }

    private synchronized Optional<Secret> valueOf(String key, String value) {
        return index.valueOf(key, value);
    }

    private String replaced(String given, Set<Likeness> toName) {
        String text = given;
        for (Map.Entry<String, String> part : inPlace.entrySet()) {
            text = text.replace(part.getKey(), part.getValue());
        }
        List<Copy> copies = new ArrayList<>(copiesIn(text));
        if (copies.isEmpty()) {
            return text;
        }
        copies.sort(Comparator.comparingInt(Copy::from)
                .thenComparingInt(copy -> -copy.to())
                .thenComparing(Copy::likeness)
                .thenComparing(copy -> copy.secret().name().isEmpty()));
        // What was withheld before stays as it is, though its name may hold another secret's value.
        BitSet withheld = new BitSet();
        Withheld.ANY.matcher(text).results().forEach(earlier -> withheld.set(earlier.start(), earlier.end()));
        StringBuilder scrubbed = new StringBuilder();
        int done = 0;
        for (Copy copy : copies) {
            if (copy.to() > done && withheld.nextClearBit(copy.from()) < copy.to()) {
                String name = toName.contains(copy.likeness()) && copy.from() >= done
                        ? copy.secret().name()
                        : "";
                String quote = quoteAround(copy, text);
                scrubbed.append(text, done, Math.max(done, copy.from()))
                        .append(quote)
                        .append(Withheld.named(name, !quote.isEmpty()))
                        .append(quote);
                done = copy.to();
            }
        }
        return scrubbed.append(text, done, text.length()).toString();
    }

    /** In place of a number, a text needs quotes, escaped as those of its field are. */
    private static String quoteAround(Copy copy, String text) {
        Matcher field = BEFORE_JSON_VALUE.matcher(text).region(Math.max(0, copy.from() - 24), copy.from());
        return NUMBER.matcher(copy.secret().value()).matches() && field.find() ? field.group(1) : "";
    }

    private JsonNode replaced(String key, JsonNode json, Set<Likeness> toName) {
        if (json.isObject()) {
            ObjectNode copy = Json.object();
            // Our own field names are plain words, which a variable's value may be too.
            json.forEachEntry((name, value) ->
                    copy.set(PLAIN_WORD.matcher(name).matches() ? name : scrub(name), replaced(name, value, toName)));
            return copy;
        }
        if (json.isArray()) {
            return Json.array(
                    json.valueStream().map(item -> replaced(key, item, toName)).toArray());
        }
        return valueOf(key, json.asText())
                .map(secret -> Json.tree(Withheld.named(toName.isEmpty() ? "" : secret.name(), json.isNumber())))
                .orElseGet(() -> json.isTextual() ? TextNode.valueOf(replaced(json.asText(), toName)) : json);
    }

    /** The target as it may be stored. */
    public TargetSpec withhold(TargetSpec target) {
        List<String> words = target.command();
        Setup setup = target.setup();
        return new TargetSpec(
                        IntStream.range(0, words.size())
                                .mapToObj(i -> i > 0
                                                && valueOf(words.get(i - 1), words.get(i))
                                                        .isPresent()
                                        ? WITHHELD
                                        : words.get(i))
                                .toList(),
                        target.url(),
                        withhold(target.env()),
                        withhold(target.headers()),
                        target.cwd(),
                        new Setup(
                                setup.folder(),
                                setup.calls().stream()
                                        .map(call -> (ObjectNode) named(call))
                                        .toList(),
                                setup.reset()),
                        target.container(),
                        withhold(target.backends()),
                        new Users(
                                target.users().names().stream()
                                        .map(name -> new Identity(name, Map.of(), null, null))
                                        .toList(),
                                false),
                        null,
                        null,
                        target.sandbox())
                .map(this::scrub);
    }

    private static Backends withhold(Backends backends) {
        return new Backends(
                backends.databases().stream()
                        .map(database ->
                                new Database(withoutPassword(database.source()), database.image(), database.migrate()))
                        .toList(),
                backends.upstreams(),
                backends.replicas());
    }

    /** However short it is. */
    public static String withoutPassword(String url) {
        return url.replaceFirst("(://[^/:]*:)[^/]+@", "$1" + Matcher.quoteReplacement(WITHHELD) + "@");
    }

    private static Map<String, String> withhold(Map<String, String> named) {
        Map<String, String> kept = new LinkedHashMap<>();
        named.forEach((name, value) -> kept.put(name, isTemplate(value) ? value : WITHHELD));
        return kept;
    }
}
