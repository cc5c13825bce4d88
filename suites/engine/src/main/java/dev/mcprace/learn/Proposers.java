package dev.mcprace.learn;

import static dev.mcprace.learn.Proposer.Renewal.NEVER;
import static dev.mcprace.learn.Proposer.Renewal.REPEATING;
import static dev.mcprace.learn.Proposer.Renewal.WITH_NEWS;
import static dev.mcprace.learn.Proposer.Use.IDLE;
import static dev.mcprace.learn.Proposer.Use.REFUSED;
import static dev.mcprace.learn.Proposer.Use.REFUSED_FROM_START;
import static dev.mcprace.learn.Proposer.Use.REFUSED_OR_IDLE;
import static dev.mcprace.learn.Proposer.Use.VARIANT;

import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every way in which calls are guessed. A kind of server that the search fails on gets a row here. */
final class Proposers {
    /** Up to this cost, they are tried before anything is raced. */
    static final int QUICK = 3;
    /** Those beyond this build on calls whose prerequisites are known. */
    static final int THOROUGH = 8;

    private Proposers() {}

    static List<Proposer> table(
            TriedCalls trials,
            SoloCalls soloCalls,
            Linker linker,
            Repairs repairs,
            SampleGuesses samples,
            Function<Tool, Stream<CallTemplate>> seedRows,
            Recombination recombination,
            CommonKeys keys,
            FailedComparisons comparisons,
            boolean worksInOurFolder) {
        Variations variations = new Variations(trials);
        Workflows workflows = new Workflows(trials, soloCalls, variations);
        OptionalFields optional = new OptionalFields(trials);
        OneKey oneKey = new OneKey(trials);
        NamedTools namedTools = new NamedTools(trials, soloCalls);
        return List.of(
                Proposer.of(0, REFUSED_FROM_START, NEVER, lead -> Stream.of(lead.draft())),
                Proposer.of(0, REFUSED_FROM_START, NEVER, lead -> variations.slower(lead.tool())),
                Proposer.of(0, VARIANT, NEVER, lead -> variations.slower(lead.tool())),
                Proposer.of(0, REFUSED_FROM_START, NEVER, lead -> keys.filledIn(lead, trials)),
                Proposer.of(0, REFUSED_FROM_START, NEVER, samples::document),
                Proposer.of(0, IDLE, NEVER, samples::document),
                // A call may work only because of what earlier ones have left, so a link goes before a repetition.
                Proposer.of(1, REFUSED, WITH_NEWS, linker::likeliest),
                Proposer.of(1, REFUSED, WITH_NEWS, repairs::borrowed),
                Proposer.of(1, REFUSED, WITH_NEWS, workflows::afterNamedState).onlyIf(soloCalls::onOwnState),
                Proposer.mending(0, new MissingFields(trials)::filledIn),
                Proposer.mending(
                        0,
                        (tool, refusal) ->
                                refusal.offersWords() ? repairs.withSuggestion(tool, refusal) : Stream.empty()),
                Proposer.mending(1, Repairs::withJson),
                Proposer.mending(1, Repairs::withExtension),
                Proposer.mending(1, Repairs::withRepeatedValues),
                Proposer.mending(1, repairs::withSuggestion),
                Proposer.mending(1, repairs::withWordOfASeries),
                Proposer.mending(1, repairs::withNamedField),
                Proposer.mending(1, repairs::withNamedChoice),
                Proposer.mending(1, repairs::withNamedKeys),
                Proposer.mending(1, Repairs::withOtherPosition),
                Proposer.mending(1, Repairs::withLongerList),
                Proposer.of(1, REFUSED, NEVER, samples::blamedFile),
                Proposer.mending(1, samples::atAddress),
                Proposer.of(1, REFUSED, NEVER, samples::ofNamedType),
                Proposer.of(1, REFUSED_FROM_START, NEVER, samples::search),
                Proposer.of(1, IDLE, WITH_NEWS, namedTools::after).onlyIf(soloCalls::onOwnState),
                Proposer.of(1, IDLE, NEVER, optional::otherModes),
                Proposer.of(1, IDLE, WITH_NEWS, oneKey::guesses),
                Proposer.of(1, IDLE, NEVER, repairs::withNextPosition),
                Proposer.of(1, REFUSED, WITH_NEWS, linker::laterStates),
                Proposer.of(1, REFUSED_OR_IDLE, NEVER, samples::text),
                Proposer.of(
                        2,
                        REFUSED,
                        NEVER,
                        lead -> variations
                                .unreachedChoices(lead.tool(), lead.draft())
                                .filter(CallTemplate::linked)),
                Proposer.mending(2, Repairs::withRelativePaths)
                        .onlyIf(() -> worksInOurFolder && soloCalls.onOwnState()),
                Proposer.of(
                                2,
                                REFUSED,
                                WITH_NEWS,
                                lead -> linker.likeliest(lead)
                                        .flatMap(linked -> workflows.withOtherChoice(lead.tool(), linked)))
                        .onlyIf(soloCalls::onOwnState),
                Proposer.of(1, REFUSED, WITH_NEWS, linker::ofNamedKind),
                Proposer.of(
                        2,
                        REFUSED,
                        WITH_NEWS,
                        lead -> linker.likeliest(lead)
                                .limit(1)
                                .flatMap(linked -> optional.withSomethingToSet(lead.tool(), linked))),
                Proposer.of(2, REFUSED, REPEATING, Repairs::again),
                Proposer.mending(2, optional::withExamples),
                Proposer.of(2, REFUSED_FROM_START, NEVER, lead -> seedRows.apply(lead.tool())),
                Proposer.of(2, IDLE, NEVER, optional::allTexts),
                Proposer.of(2, IDLE, NEVER, optional::flagsTurned),
                Proposer.of(2, IDLE, NEVER, samples::files),
                Proposer.of(2, REFUSED_OR_IDLE, NEVER, lead -> samples.filesInside(lead.tool(), lead.draft())),
                Proposer.of(2, REFUSED_OR_IDLE, NEVER, comparisons::guesses).onlyIf(soloCalls::onOwnState),
                Proposer.of(3, REFUSED, NEVER, samples::files),
                Proposer.of(3, REFUSED, WITH_NEWS, namedTools::after).onlyIf(soloCalls::onOwnState),
                Proposer.of(3, REFUSED_FROM_START, WITH_NEWS, oneKey::guesses),
                Proposer.of(3, REFUSED_FROM_START, NEVER, lead -> variations.otherStyles(lead.tool())),
                Proposer.of(3, VARIANT, NEVER, lead -> variations.usualStyles(lead.tool())),
                Proposer.of(3, VARIANT, NEVER, lead -> variations.eachChoice(lead.tool())),
                Proposer.of(3, VARIANT, WITH_NEWS, workflows::nextChoices),
                Proposer.of(3, VARIANT, WITH_NEWS, lead -> optional.nestedTexts(lead.tool())),
                // A read may say in words of its own that a made-up file is not there.
                Proposer.of(
                        3,
                        VARIANT,
                        NEVER,
                        lead -> samples.document(lead)
                                .filter(guess -> !trials.changesFiles(
                                                lead.tool().label())
                                        && trials.accepted(lead.tool()).stream().noneMatch(CallTemplate::namesSample))),
                Proposer.of(4, IDLE, WITH_NEWS, linker::likeliest),
                Proposer.of(4, REFUSED, WITH_NEWS, linker::all),
                new Proposer(4, VARIANT, WITH_NEWS, lead -> linker.further(lead.tool())),
                Proposer.of(5, REFUSED_OR_IDLE, NEVER, optional::eachAlone),
                Proposer.of(5, VARIANT, NEVER, lead -> variations.toldApart(lead.tool())),
                Proposer.of(5, VARIANT, NEVER, lead -> recombination.otherChoices(lead.tool()))
                        .onlyIf(soloCalls::onOwnState),
                Proposer.of(6, VARIANT, WITH_NEWS, workflows::afterDetour),
                Proposer.of(6, REFUSED_FROM_START, WITH_NEWS, recombination::guesses)
                        .onlyIf(soloCalls::onOwnState),
                Proposer.of(7, REFUSED_FROM_START, NEVER, linker::afterCreators),
                Proposer.of(
                        8,
                        VARIANT,
                        NEVER,
                        lead -> trials.accepted(lead.tool()).stream()
                                .filter(call -> call.solo().writes() && trials.mayWiden(lead.tool()))
                                .limit(1)
                                .flatMap(call -> samples.filesInside(lead.tool(), call))
                                .limit(1)),
                Proposer.of(9, VARIANT, NEVER, lead -> optional.variants(lead.tool())));
    }
}
