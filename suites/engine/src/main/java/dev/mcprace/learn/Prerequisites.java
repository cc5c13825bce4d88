package dev.mcprace.learn;

import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the calls that worked only because of what earlier ones had left, such as an open project or a table, and which
 * calls those were. Races start on a new process, where such a call would fail every time  and test nothing.
 *
 * @param cheapResets whether a doubt can be settled on a new process
 */
record Prerequisites(TriedCalls trials, SoloCalls soloCalls, boolean cheapResets) {
    private static final int MOST = 6;
    private static final int FEW = 2;

    /** Of the wanted tools. Any tool may be what one of them needs. */
    void find(List<Tool> wanted, List<Tool> simplestFirst, Deadline deadline) {
        WastefulWrites accidents = new WastefulWrites(List.copyOf(trials.templates));
        List<CallTemplate> calls = simplestFirst.stream()
                .flatMap(tool -> trials.accepted(tool).stream()
                        .filter(template -> !trials.complaining(tool).contains(template)
                                && (cheapResets || !trials.many() || !template.linked())))
                .filter(template -> template.millis() < TriedCalls.SLOW_MILLIS
                        && template.prerequisites().isEmpty()
                        && !accidents.guessesAnId(template))
                .toList();
        if (CallTemplate.byTool(calls).size() < 2
                || calls.stream().noneMatch(call -> call.solo().writes())) {
            return;
        }
        List<CallTemplate> backward = new ArrayList<>(calls);
        Collections.reverse(backward);
        soloCalls.startAnew(true);
        // What needs nothing goes first, since a call's own set-up could make what another lacks.
        List<CallTemplate> needy = new ArrayList<>(backward.stream()
                .sorted(Comparator.comparing(CallTemplate::linked))
                .filter(call -> wanted.stream().anyMatch(call::calls) && !deadline.passed() && !works(call))
                .toList());
        Collections.reverse(needy);
        // One that is like a call which needs nothing has worked by accident, and what enables it would go ahead of all
        // later calls.
        List<CallTemplate> needless = needy.stream()
                .filter(call -> !deadline.passed()
                        && calls.stream()
                                .anyMatch(other -> alike(other, call)
                                        && !needy.contains(other)
                                        && (!cheapResets || !other.linked() || worksAnew(other, List.of()))))
                .toList();
        trials.templates.removeAll(needless);
        needy.removeAll(needless);
        if (!needy.isEmpty() || wanted.size() == simplestFirst.size()) {
            attribute(calls.stream().filter(call -> !needless.contains(call)).toList(), needy, simplestFirst, deadline);
        }
    }

    /**
     * Each call was given all that had enabled any other, which a race would pay for at every try. This cuts the long lists
     * down, each try on a new process. False if there was none.
     */
    boolean shrink(Deadline deadline) {
        List<CallTemplate> burdened = trials.templates.stream()
                .filter(call -> cheapResets && call.prerequisites().size() > FEW && !call.is(CallTemplate.Trait.GIVEN))
                .toList();
        // What one call needs, the next mostly needs too.
        List<List<CallTemplate>> chains = new ArrayList<>(List.of(List.of()));
        for (CallTemplate call : burdened) {
            if (deadline.passed()) {
                break;
            }
            chains.stream()
                    .filter(chain -> worksAnew(call, chain))
                    .findFirst()
                    .or(() -> shortened(call).map(chain -> {
                        chains.add(chain);
                        chains.sort(Comparator.comparingInt(List::size));
                        return chain;
                    }))
                    .ifPresent(chain -> replace(call, chain));
        }
        return !burdened.isEmpty();
    }

    /** Empty if it needs them all, or fails even after them. */
    private Optional<List<CallTemplate>> shortened(CallTemplate call) {
        List<CallTemplate> needed = call.prerequisites();
        for (int i = needed.size() - 1; i >= 0; i--) {
            List<CallTemplate> fewer = new ArrayList<>(needed);
            fewer.remove(i);
            needed = worksAnew(call, fewer) ? fewer : needed;
        }
        return Optional.of(needed)
                .filter(chain -> chain.size() < call.prerequisites().size());
    }

    private boolean worksAnew(CallTemplate call, List<CallTemplate> chain) {
        soloCalls.startAnew(true);
        return works(after(call, chain));
    }

    /** With the same fields and the same choices. */
    private static boolean alike(CallTemplate one, CallTemplate other) {
        return one.variant().equals(other.variant())
                && Links.arguments(one).keySet().equals(Links.arguments(other).keySet());
    }

    private boolean works(CallTemplate call) {
        return soloCalls.perform(call).filter(Attempt::promising).isPresent();
    }

    /** On a new process, makes the others one by one, and after each sees which of the needy have begun to work. */
    private void attribute(List<CallTemplate> calls, List<CallTemplate> needy, List<Tool> tools, Deadline deadline) {
        List<CallTemplate> enablers = new ArrayList<>();
        Set<String> made = new HashSet<>();
        soloCalls.startAnew(true);
        List<CallTemplate> others = calls.stream()
                .filter(call -> call.solo().writes() && !needy.contains(call))
                .sorted(Comparator.comparing(CallTemplate::linked))
                .toList();
        for (CallTemplate call : others) {
            if (deadline.passed()) {
                return;
            }
            if (!works(call)) {
                needy.add(call);
                continue;
            }
            // It may have worked before only because another came first.
            CallTemplate known = enablers.isEmpty() || enablers.contains(call) ? call : replace(call, enablers);
            if (made.add(TriedCalls.form(call))) {
                retry(needy, known, enablers, tools, deadline);
            }
        }
    }

    /** Of those that begin to work, one may serve the next, which a second look could not tell. So the creators are kept too. */
    private void retry(
            List<CallTemplate> needy,
            CallTemplate latest,
            List<CallTemplate> enablers,
            List<Tool> tools,
            Deadline deadline) {
        List<CallTemplate> recent = new ArrayList<>(List.of(latest));
        for (int before = -1; needy.size() != before && !deadline.passed(); ) {
            before = needy.size();
            for (CallTemplate call : List.copyOf(needy)) {
                // A call's own set-up runs whether or not the call then works, and may be what the others lack.
                providers(call)
                        .filter(provider -> provider.solo().writes()
                                && provider.sources().isEmpty()
                                && needy.stream().noneMatch(other -> other.key().equals(provider.key()))
                                && Stream.concat(enablers.stream(), recent.stream())
                                        .noneMatch(other -> other.key().equals(provider.key())))
                        .forEach(recent::add);
                if (deadline.passed() || !works(call)) {
                    continue;
                }
                needy.remove(call);
                recent.stream().filter(earlier -> enablers.size() < MOST).forEach(enablers::add);
                recent.clear();
                CallTemplate known = replace(call, enablers);
                if (call.solo().writes()
                        && enablers.stream().noneMatch(earlier -> earlier.key().equals(call.key()))
                        && tools.stream().anyMatch(tool -> call.calls(tool) && tool.creates())) {
                    recent.add(known);
                }
            }
        }
    }

    private static Stream<CallTemplate> providers(CallTemplate call) {
        return call.sources().values().stream()
                .map(CallTemplate.Source::template)
                .flatMap(provider -> Stream.concat(providers(provider), Stream.of(provider)));
    }

    private CallTemplate replace(CallTemplate call, List<CallTemplate> enablers) {
        CallTemplate known = after(call, enablers);
        trials.templates.replaceAll(template -> template.equals(call) ? known : template);
        return known;
    }

    /** The enablers come without prerequisites of their own, so the list has to hold those too. */
    private static CallTemplate after(CallTemplate call, List<CallTemplate> enablers) {
        return call.after(enablers.stream()
                .filter(earlier -> !earlier.equals(call))
                .map(earlier -> earlier.after(List.of()))
                .toList());
    }
}
