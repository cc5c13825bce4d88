package dev.mcprace.workload;

import dev.mcprace.history.Action;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Two users at once. Each scenario first makes its calls one at a time, and so brings its own record of what each may see. */
final class UserRaces {
    /** Whose turn it is. Two in a row, so that nothing which merely alternates is taken for a user's own. */
    private static final List<Integer> SOLO_ORDER = List.of(0, 0, 1, 1, 0, 1, 1, 0);

    private static final long SLOWEST_MILLIS = 1000;
    private static final long SOCKET_IDLE_MILLIS = 20;

    private interface Shape {
        Scenario plan(List<User> users, CallTemplate template);
    }

    private final ServerModel model;
    private final List<CallTemplate> reads;
    private final List<CallTemplate> writes;

    UserRaces(ServerModel model) {
        this.model = model;
        StateFacts state = model.state();
        List<CallTemplate> accepted = model.where(template -> template.accepted()
                && !template.method().equals(Exchange.OPERATION)
                && !template.method().equals("ping"));
        this.reads = Stream.concat(
                        state.readers().stream(),
                        accepted.stream().filter(template -> !template.solo().writes()))
                .filter(template -> !template.method().equals(Exchange.OPERATION))
                .toList();
        this.writes = (state.writers().isEmpty() ? accepted : state.writers())
                .stream()
                        .filter(template -> template.solo().writes()
                                && template.bringsMarker()
                                && !template.method().equals(Exchange.OPERATION))
                        .toList();
    }

    List<Generator> generators() {
        Endpoint endpoint = model.endpoint();
        List<Generator> all = new ArrayList<>();
        for (List<CallTemplate> own : CallTemplate.byTool(reads)) {
            all.add(generator(own.get(0).tool() + " at once", own, own.get(0).callsTool() ? 3 : 1, this::readsAtOnce));
        }
        for (List<CallTemplate> own : CallTemplate.byTool(writes)) {
            all.add(generator(own.get(0).tool() + " at once", own, 3, this::writesAtOnce));
        }
        List<CallTemplate> quick = reads.stream()
                .filter(read -> read.millis() < SLOWEST_MILLIS && read.callsTool())
                .toList();
        List<CallTemplate> telling = quick.isEmpty() ? reads : quick;
        int tools = CallTemplate.byTool(telling).size();
        if (tools > 0 && endpoint.streamPerCall()) {
            all.add(generator("one socket", telling, tools, this::oneSocket));
        }
        if (tools > 0 && endpoint.sessions() && endpoint.streamPerCall()) {
            all.add(generator(
                    "another's session",
                    telling,
                    tools,
                    (users, read) -> borrowed(users, read, users.get(1).number())));
            all.add(generator(
                    "a session with no token",
                    telling,
                    tools,
                    (users, read) -> borrowed(users, read, Step.SpeakAs.NOBODY)));
            // A stream is known for another's by its markers, so the reads that surely have one go first.
            all.add(generator(
                    "another's stream",
                    telling.stream()
                            .sorted(Comparator.comparing(read -> !read.solo().reflects()))
                            .toList(),
                    tools,
                    this::resumed));
        }
        OthersHandles handles = new OthersHandles(model);
        all.addAll(forEachTool("another's task", model.having(CallTemplate.Trait.TASK), handles::task));
        all.addAll(forEachTool("another's record", handles.namingRecords(), handles::record));
        all.addAll(forEachTool("another's round", handles.asking(), handles::round));
        return all;
    }

    private List<Generator> forEachTool(String name, List<CallTemplate> templates, Shape shape) {
        return templates.isEmpty()
                ? List.of()
                : List.of(generator(
                        name, templates, CallTemplate.byTool(templates).size(), shape));
    }

    /** Each user meets the next. */
    private Generator generator(String name, List<CallTemplate> templates, int tries, Shape shape) {
        int users = model.endpoint().users();
        Arbitrary<Planner> planners = new Batches(model, Identities.NAME).planners();
        return Generator.inTurn(name, turn -> {
                    int first = (int) (Batches.round(templates, turn) % users);
                    return Combinators.combine(planners, Batches.inTurn(templates, turn))
                            .as((planner, template) -> shape.plan(
                                    List.of(
                                            new User(first, planner),
                                            new User(
                                                    (first + 1) % users,
                                                    new Planner(
                                                            planner.random().nextLong(),
                                                            model.endpoint().revision()))),
                                    template));
                })
                .tries(Math.max(tries, users == 2 ? 1 : users));
    }

    /**
     * @param setUp gives each user something to show, and then has each read alone
     * @param calls each user's read
     */
    private record Reading(List<Step> setUp, List<Call> calls) {
        Call call(int user, String suffix) {
            return calls.get(user).labelled(calls.get(user).label() + suffix);
        }

        List<Step> alone(String suffix, int count) {
            return Step.inTurn(IntStream.range(0, count)
                    .mapToObj(i -> call(SOLO_ORDER.get(i), suffix + i))
                    .toList());
        }
    }

    /** With equal arguments where they can be, since a cache or a shared request is keyed by those. */
    private Reading reading(List<User> users, CallTemplate read) {
        return reading(users, read, !read.linked());
    }

    private Reading reading(List<User> users, CallTemplate read, boolean equal) {
        List<Call> before = new ArrayList<>();
        List<Call> calls = new ArrayList<>();
        for (User user : users) {
            CallTemplate.creators(writes).stream().limit(2).forEach(creator -> before.addAll(user.plan(creator)));
            List<Call> own = user.plan(read);
            before.addAll(own.subList(0, own.size() - 1));
            Call call = own.get(own.size() - 1);
            calls.add(
                    calls.isEmpty() || !equal
                            ? call
                            : calls.get(0).labelled(call.label()).on(call.connection()));
        }
        Reading reading = new Reading(StateScenarios.settled(before, model.state()), calls);
        reading.setUp.addAll(reading.alone("-", SOLO_ORDER.size()));
        return reading;
    }

    private Scenario readsAtOnce(List<User> users, CallTemplate read) {
        Reading reading = reading(users, read);
        List<Call> burst = IntStream.range(0, 4)
                .mapToObj(i -> reading.call(i % 2, "." + i).withId(RequestId.of(1L + i / 2)))
                .toList();
        long stagger = users.get(0).planner().chance(0.5) ? 0 : Math.min(100, read.millis()) * 250;
        return User.scenario(
                model, reading.setUp, List.of(Step.Send.together(burst).staggered(stagger)), reading.alone("+", 4));
    }

    private Scenario oneSocket(List<User> users, CallTemplate read) {
        Reading reading = reading(users, read);
        List<Step> steps = new ArrayList<>(List.of(new Step.Act(Action.ONE_SOCKET, 0)));
        for (int i = 0; i < 3; i++) {
            steps.addAll(Step.inTurn(List.of(reading.call(i % 2, "." + i))));
            steps.add(new Step.Pause(SOCKET_IDLE_MILLIS));
        }
        return User.scenario(model, reading.setUp, steps, List.of());
    }

    /** Both first ask for the very same, and so does a second session of the owner. That tells a user's data from a record's or a session's. */
    private Scenario borrowed(List<User> users, CallTemplate read, int borrower) {
        Reading reading = reading(users, read, true);
        Call call = reading.call(0, "");
        reading.setUp.addAll(Step.inTurn(List.of(reading.call(0, "'").on(Connections.secondOf(call.connection())))));
        if (borrower != Step.SpeakAs.NOBODY) {
            // Two new sessions show whether one id gives away the next.
            reading.setUp.addAll(Collections.nCopies(2, new Step.Connect()));
        }
        return User.scenario(
                model,
                reading.setUp,
                List.of(new Step.SpeakAs(call.connection(), borrower), Step.Send.of(call)),
                List.of());
    }

    private Scenario resumed(List<User> users, CallTemplate read) {
        Reading reading = reading(users, read, !read.linked() && !read.solo().reflects());
        Call call = reading.call(0, "");
        return User.scenario(
                model,
                reading.setUp,
                List.of(
                        Step.Send.of(call),
                        new Step.Await(),
                        new Step.ResumeOthers(users.get(1).connection(), call.label())),
                List.of());
    }

    /** Each writes alone and both look, and then both write at once and both look again. */
    private Scenario writesAtOnce(List<User> users, CallTemplate write) {
        List<Step> setUp = new ArrayList<>();
        List<Call> burst = new ArrayList<>();
        List<Call> written = new ArrayList<>();
        for (User user : users) {
            List<Call> raced = user.plan(write);
            burst.add(Batches.withProgress(raced.get(raced.size() - 1)).withId(RequestId.of(1)));
            List<Call> alone = Stream.concat(raced.stream().limit(raced.size() - 1L), user.plan(write).stream())
                    .toList();
            written.addAll(alone);
            setUp.addAll(StateScenarios.settled(alone, model.state()));
            setUp.addAll(looks(users, written));
        }
        written.addAll(burst);
        List<Step> observation =
                new ArrayList<>(List.of(new Step.Settle(model.state().settleMillis())));
        observation.addAll(looks(users, written));
        return User.scenario(model, setUp, List.of(Step.Send.together(burst)), observation);
    }

    private List<Step> looks(List<User> users, List<Call> written) {
        List<CallTemplate> readers = model.state().readers().isEmpty()
                ? reads.stream().filter(CallTemplate::callsTool).toList()
                : model.state().readers();
        return Step.inTurn(users.stream()
                .flatMap(user -> user.looks(readers, written, model.tools()).stream())
                .toList());
    }
}
