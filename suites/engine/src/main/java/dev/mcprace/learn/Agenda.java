package dev.mcprace.learn;

import dev.mcprace.artifact.Samples;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The best-first search for calls that work. Its tasks are the proposers on the leads of each tool. It takes the cheapest
 * one, counting against it how far its lead is behind and how long its tool has gone without progress. A guess that is
 * answered in a new way becomes a lead, so several arguments are mended one after the other.
 */
final class Agenda {
    /** A try counts for one, and for one more for each of these that it took. */
    private static final double MILLIS_PER_EFFORT = 50;

    private static final double EFFORT_PER_RANK = 12;
    /** After this much without progress, a tool gets only the cheapest guesses. With many tools, breadth needs the time. */
    private static final double MOST_EFFORT = 120;

    private static final double MOST_EFFORT_AMONG_MANY = 30;
    private static final int CHEAPEST = 1;
    private static final int MOST_LEADS_ABREAST = 4;
    private static final int MOST_PROGRESS = 8;
    private static final int MOST_MENDED_VARIANTS = 4;

    private final class Task {
        final Frontier frontier;
        final Lead lead;
        final Proposer proposer;
        Iterator<List<CallTemplate>> groups = Collections.emptyIterator();
        Iterator<CallTemplate> alternatives = Collections.emptyIterator();
        /** When its guesses were drawn, as the sum of all that renews them. */
        int drawnAt = -1;

        boolean spent;
        int tries;

        Task(Frontier frontier, Lead lead, Proposer proposer) {
            this.frontier = frontier;
            this.lead = lead;
            this.proposer = proposer;
        }

        int now() {
            // What was passed over while the state might have been the user's is drawn again once it is known to be
            // ours.
            return (soloCalls.onOwnState() ? 1 : 0)
                    + (proposer.renewal() == Proposer.Renewal.NEVER ? 0 : wave + frontier.kept);
        }

        double rank() {
            return proposer.cost()
                    + (proposer.use() == Proposer.Use.VARIANT
                            ? 0
                            : 2 * (frontier.progress - lead.progress())
                                    + tries / 4.0
                                    + frontier.effort / EFFORT_PER_RANK);
        }

        Optional<CallTemplate> next() {
            if (drawnAt != now() && (spent || drawnAt < 0)) {
                drawnAt = now();
                groups = proposer.guesses().apply(lead).iterator();
            }
            while (alternatives.hasNext() || groups.hasNext()) {
                if (!alternatives.hasNext()) {
                    alternatives = groups.next().iterator();
                    continue;
                }
                CallTemplate guess = alternatives.next();
                if (soloCalls.mayCall(guess)
                        && (trials.isNew(guess) || proposer.renewal() == Proposer.Renewal.REPEATING)) {
                    spent = false;
                    return Optional.of(guess);
                }
                if (trials.accepted(lead.tool()).stream()
                        .map(Linker::identity)
                        .anyMatch(Linker.identity(guess)::equals)) {
                    alternatives = Collections.emptyIterator();
                }
            }
            spent = true;
            return Optional.empty();
        }
    }

    /** How far one tool has got. */
    private final class Frontier {
        final Tool tool;
        final List<Task> tasks = new ArrayList<>();
        final List<Lead> leads = new ArrayList<>();
        final Set<Object> answers = new HashSet<>();
        int progress;
        int kept;
        int mendedVariants;
        double effort;

        /** The effort of waiting for variants that were then refused. */
        double wasted;

        Frontier(Tool tool) {
            this.tool = tool;
        }

        void add(Lead lead, boolean accepted) {
            if (lead.progress() > MOST_PROGRESS
                    || leads.stream()
                                    .filter(other -> other.progress() == lead.progress())
                                    .count()
                            >= MOST_LEADS_ABREAST) {
                return;
            }
            effort = lead.progress() > progress ? 0 : effort;
            progress = Math.max(progress, lead.progress());
            table.stream()
                    .filter(proposer -> switch (proposer.use()) {
                        case REFUSED, MENDING -> !accepted;
                        case IDLE -> accepted;
                        case REFUSED_OR_IDLE -> true;
                        case REFUSED_FROM_START, VARIANT -> leads.isEmpty();
                    })
                    .forEach(proposer -> tasks.add(new Task(this, lead, proposer)));
            leads.add(lead);
        }

        /** Another mode of a tool that works often wants another field, and says which. */
        void mendVariant(Lead lead) {
            if (mendedVariants++ < MOST_MENDED_VARIANTS) {
                table.stream()
                        .filter(proposer -> proposer.use() == Proposer.Use.MENDING)
                        .forEach(proposer -> tasks.add(new Task(this, lead, proposer.forVariants())));
            }
        }

        Stream<Task> open(int mostCost) {
            boolean refused = trials.refused(tool);
            boolean idle = !refused && trials.changesNoFile(tool);
            boolean tired = effort > (trials.many() ? MOST_EFFORT_AMONG_MANY : MOST_EFFORT);
            return tasks.stream()
                    .filter(task -> task.proposer.cost() <= mostCost && (!task.spent || task.drawnAt != task.now()))
                    .filter(task -> switch (task.proposer.use()) {
                        case VARIANT -> !refused && wasted < MOST_EFFORT;
                        case REFUSED, REFUSED_FROM_START, MENDING -> refused;
                        case IDLE -> idle;
                        case REFUSED_OR_IDLE ->
                            refused || (idle && task.lead.draft().accepted());
                    })
                    .filter(task -> !tired
                            || task.proposer.use() == Proposer.Use.VARIANT
                            || (task.proposer.cost() <= CHEAPEST && task.lead.progress() == progress));
        }
    }

    private final List<Proposer> table;
    private final TriedCalls trials;
    private final SoloCalls soloCalls;
    private final Map<String, Frontier> frontiers = new HashMap<>();

    /** Guesses are drawn again only once the cheapest are used up, since each success would otherwise renew them all. */
    private int wave;

    private boolean news;

    Agenda(List<Proposer> table, TriedCalls trials, SoloCalls soloCalls) {
        this.table = table;
        this.trials = trials;
        this.soloCalls = soloCalls;
    }

    /** Tries the best guess for any of these tools, and gives that tool. Of two as good, the earlier tool's goes first. */
    Optional<Tool> step(List<Tool> tools, int mostCost) {
        while (true) {
            List<Task> open = tools.stream()
                    .map(this::frontier)
                    .flatMap(frontier -> frontier.open(mostCost))
                    .sorted(Comparator.comparingDouble(Task::rank))
                    .toList();
            for (Task task : open) {
                if (news && task.proposer.cost() > CHEAPEST) {
                    break;
                }
                Optional<CallTemplate> guess = task.next();
                if (guess.isPresent()) {
                    perform(task, guess.get());
                    return Optional.of(task.lead.tool());
                }
            }
            if (!news) {
                return Optional.empty();
            }
            news = false;
            wave++;
        }
    }

    /** For when more calls have been accepted than the search has made. */
    void hearNews() {
        news = true;
    }

    private Frontier frontier(Tool tool) {
        return frontiers.computeIfAbsent(tool.label(), label -> {
            Frontier frontier = new Frontier(tool);
            List<Refusal> said = soloCalls.refusals(tool);
            said.forEach(refusal -> frontier.answers.add(refusal.kind()));
            said.stream()
                    .findFirst()
                    .map(first -> new Lead(tool, first.draft(), first, 0))
                    .or(() -> trials.plainest(tool).map(draft -> new Lead(tool, draft, null, 0)))
                    .ifPresent(first -> frontier.add(first, first.draft().accepted()));
            said.stream()
                    .skip(1)
                    .forEach(later -> frontier.add(
                            new Lead(tool, later.draft(), later, later.isFurtherThan(said.get(0)) ? 1 : 0), false));
            return frontier;
        });
    }

    private void perform(Task task, CallTemplate guess) {
        Frontier frontier = task.frontier;
        Tool tool = frontier.tool;
        boolean refused = trials.refused(tool);
        boolean variant = task.proposer.use() == Proposer.Use.VARIANT;
        Optional<Attempt> made = trials.perform(guess);
        task.tries++;
        double slowness = made.map(attempt -> attempt.template().millis()).orElse(0L) / MILLIS_PER_EFFORT;
        frontier.effort += variant ? 0 : 1 + slowness;
        frontier.wasted += variant && made.filter(Attempt::promising).isEmpty() ? slowness : 0;
        if (made.isEmpty()) {
            return;
        }
        Attempt attempt = made.get();
        if (attempt.promising() && (refused || variant || attempt.changedFiles())) {
            CallTemplate kept = trials.keep(guess, attempt);
            task.alternatives = Collections.emptyIterator();
            frontier.kept++;
            news |= !variant || kept.solo().writes();
            if (refused) {
                frontier.add(new Lead(tool, kept, null, frontier.progress + 1), true);
            }
        } else if (attempt.promising()) {
            // More arguments, or another kind of reply, leave the other proposers something new to change.
            if (frontier.answers.add(List.of(
                    attempt.kind(soloCalls.hints(), true),
                    Links.arguments(guess).keySet(),
                    Samples.namedIn(guess.params())))) {
                frontier.add(
                        new Lead(
                                tool,
                                attempt.template(),
                                null,
                                task.lead.progress()
                                        + (Samples.namedIn(task.lead.draft().params())
                                                                .isEmpty()
                                                        && !Samples.namedIn(guess.params())
                                                                .isEmpty()
                                                ? 1
                                                : 0)),
                        true);
            }
        } else if (!refused) {
            if (guess.solo().writes()
                    && trials.mayWiden(tool)
                    && !attempt.said().quotesAnArgument()
                    && frontier.answers.add(attempt.said().kind())) {
                frontier.mendVariant(new Lead(tool, guess, attempt.said(), frontier.progress));
            }
        } else if (frontier.answers.add(attempt.said().kind())) {
            Refusal before = task.lead.refusal();
            // A first try that had to wait only tells where the tool starts from.
            boolean further = before == null
                    ? !guess.equals(task.lead.draft())
                    : attempt.said().isFurtherThan(before);
            frontier.add(new Lead(tool, guess, attempt.said(), task.lead.progress() + (further ? 1 : 0)), false);
        }
    }
}
