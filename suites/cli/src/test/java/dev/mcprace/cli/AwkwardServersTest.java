package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Finding;
import dev.mcprace.fixtures.generated.Blueprint;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that a checker which reads words or names gets wrong. */
class AwkwardServersTest {
    /** The other suites do not depend on the store, and {@link PopulationTest} runs them. */
    private static Generated run(Blueprint server) {
        return Generated.run(server, null, "state", "mixed");
    }

    private static List<Generated> inBothLanguages(String mode, Predicate<Finding> wanted) {
        Blueprint server = Blueprint.awkward(mode);
        return Stream.of(server, server.inGibberish())
                .distinct()
                .map(each -> Generated.until(wanted, each, null, "state", "mixed"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "occ:saved",
                "occ:status",
                "occ:held",
                "occ:zh",
                "occecho",
                "rate:err",
                "rate:json",
                "rate",
                "lru",
                "lrucache",
                "paged",
                "trunc",
                "randid",
                "randid:short",
                "randid:page",
                "reltime",
                "behind",
                "ties",
                "audit",
                "gaps",
                "jobs",
                "random"
            })
    void aCorrectOnePasses(String mode) {
        CampaignResult result = run(Blueprint.awkward(mode)).result();
        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            store=counter,format=text,locking=optimistic-retry,replies=sentences,ids=uuid,traits=echo+paged+late-total+ideographs,field=elapsed,seed=500457 | shrinking cuts the read that shows a total
            store=toggle+cache,format=json-lines,locking=group-commit,refusal=sentence,replies=sentences,ids=short-random,traits=echo+top-ties+returns-total+revisions+ignores-cancel,seed=3500833 | a value that is put again shares its save
            store=registry,refusal=status,ids=counter,traits=more-tools+echo+shuffled+late-total+backup+pid-file,seed=100025 | a total of none is no refusal
            store=chain,storage=memory,locking=queue,refusal=rpc-error,replies=sentences,ids=short-random,traits=random-read+late-total+in-flight+as-of+concurrency-limit,seed=3700608 | a random pick shows a record that no serial run picked
            store=records,replies=sentences,ids=short-random,traits=more-tools+shuffled+revisions+backup,seed=500403 | a random id has no digit
            store=queue,storage=memory,locking=refuse-overlap,refusal=flag,replies=structured,ids=counter,traits=unannotated+late-total+stderr-log,seed=600303 | a pop looks like a read
            store=chain,format=text,locking=group-commit,refusal=sentence,replies=structured,ids=clock,traits=random-read+sorted+returns-total+revisions,seed=1500010 | a success reads like a refusal
            store=map,storage=memory,format=text,locking=refuse-overlap,refusal=status,ids=short-random,stamps=relative,traits=more-tools+unannotated+wait+both-eras,seed=1900054 | "busy" reads like "not found"
            store=records,storage=uncached,locking=global,replies=sentences,ids=counter,traits=more-tools+audit-log+paged+late-total+ideographs,seed=2000565 | a total in a reply is also an id
            store=records,storage=write-behind,format=text,locking=refuse-overlap,refusal=echo,ids=sequence,traits=more-tools+unannotated+large-reply+sorted+late-total+rate-limit-sentence+stalls+both-eras+ignores-cancel,seed=900123 | a refusal reads like a success
            store=cache,storage=memory,format=json-lines,locking=group-commit,refusal=rpc-error,replies=sentences,ids=short-random,traits=echo+returns-total+revisions+stderr-log+ideographs,seed=2000034 | equal writes share a save
            store=jobs,locking=queue,replies=sentences,ids=sequence,traits=more-tools+echo+audit-log+in-flight+flaky-upstream+http+polling+both-eras,seed=2600533 | a count of calls in a sentence is taken for an id
            store=set,storage=write-behind,format=json-lines,locking=optimistic-refusal,refusal=sentence,replies=sentences,ids=short-random,traits=more-tools+echo+ideographs,seed=2600062 | a write whose replies were never learned is refused in other words
            store=records,storage=uncached,locking=group-commit,refusal=sentence,replies=sentences,ids=counter,traits=more-tools+wait+paged+late-total+backup+flaky-upstream+stalls,seed=2800657 | a total in a sentence is the id of another record
            store=records,format=json-lines,replies=sentences,ids=short-random,traits=more-tools+unannotated+wait+truncated+shuffled+elapsed+backup+token-by-time+http+ignores-cancel,seed=2800256 | no two serial runs have the same failures
            """)
    void anAccidentOfTheScenarioIsNoError(String blueprint, String why) {
        Generated run = Generated.run(Blueprint.parse(blueprint));

        assertThat(run.raisedError()).as(run.toString()).isFalse();
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            store=counter,fault=skipped-lock,storage=memory,locking=global,replies=sentences,ids=short-random,traits=more-tools+elicitation+sorted+returns-total+flaky-upstream+slow+ignores-cancel+stderr-log,field=duration,seed=2100697 | a serial run loses a write by chance
            store=records,fault=duplicate-id,storage=uncached,locking=group-commit,refusal=rpc-error,replies=sentences,traits=wait+stalls+rare-window,seed=2100864 | a known await is on a new path
            store=counter,fault=lazy-set-up,storage=memory,format=text,locking=optimistic-retry,refusal=rpc-error,replies=sentences,ids=short-random,traits=unannotated+paged+elapsed+lazy-open+stalls+both-eras+stderr-log,field=total,seed=100028 | a write among the reads makes its own effect look like noise
            store=transfers,fault=torn-read,refusal=rpc-error,ids=uuid,traits=shuffled,seed=2500239 | the accounts are listed in any order
            store=records,fault=duplicate-id,storage=memory,locking=optimistic-refusal,refusal=status,ids=sequence,traits=more-tools+unannotated+echo+paged+late-total+request-ids+flaky-upstream+stalls,seed=2900861 | the records that share an id are otherwise equal
            store=transfers,fault=check-then-act,locking=by-key,refusal=sentence,replies=sentences,ids=counter,stamps=iso,traits=more-tools+shuffled+returns-total+elapsed+revisions+backup+token-by-count+ignores-cancel+stderr-log,seed=2300227 | they are so in a text too
            store=records,fault=duplicate-id,storage=uncached,format=text,locking=group-commit,refusal=status,replies=structured,traits=more-tools+random-read+as-of+rare-window+ignores-cancel,seed=2100351 | a hold does not come to its point on an empty store
            """)
    void anAccidentOfTheScenarioHidesNoFault(String blueprint, String why) {
        Generated run = Generated.run(Blueprint.parse(blueprint));

        assertThat(run.raisedError()).as(run.toString()).isTrue();
    }

    @Test
    void oneOfTwoEqualWritesIsALostUpdate() {
        Generated run = Generated.run(
                Blueprint.parse(
                        "store=list,fault=lost-update,storage=memory,format=text,locking=global,replies=sentences,ids=short-random,traits=wait+elapsed+request-ids+cache-hits+rate-limit-json+narrow-window+rare-window+ignores-cancel,seed=2300064"));

        assertThat(run.result().findings())
                .as(run.toString())
                .anyMatch(finding -> finding.smallest().suspicion().summary().contains("fewer copies are left"));
    }

    @Test
    void aPopThatEmptiesTheQueueDoesNotHideItsList() {
        Generated run = Generated.run(
                Blueprint.parse(
                        "store=queue,fault=check-then-act,storage=memory,locking=by-key,refusal=flag,traits=more-tools+unannotated+newest-first,seed=1400104"),
                null,
                "state");

        assertThat(run.found()).as(run.toString()).isTrue();
    }

    @Test
    void aRateLimitDoesNotExplainAToolThatStaysBroken() {
        Generated run = Generated.run(
                Blueprint.parse(
                        "store=toggle,fault=token-spent-twice,format=text,locking=optimistic-refusal,ids=counter,traits=more-tools+request-counter+paged+shuffled+late-total+rate-limit-json+token-by-count+http,seed=800081"));

        assertThat(run.result().verdict()).as(run.toString()).isNotEqualTo(Verdict.PASS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"occ:saved", "occecho", "rate", "lru", "audit"})
    void noWordDecidesThatACorrectOneGetsNoError(String mode) {
        Generated run = run(Blueprint.awkward(mode).inGibberish());

        assertThat(run.raisedError()).as(run.toString()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "field:attempts, state/",
        "field:duration, state/",
        "field:time, state/",
        "stale, state/stale-read",
        "latelist, state/stale-read",
        "latelist:early, state/stale-read",
        "randracy, state/lost-update",
        "randcross, reply/wrong-caller",
        "deep, state/lost-update",
        "narrow, state/lost-update",
        "zh, state/lost-update",
        "zhcount, state/",
        "declaim, state/",
        "word:failed, state/lost-update",
        "word:error, state/lost-update"
    })
    void aRacyOneFails(String mode, String rule) {
        Predicate<Finding> wanted = finding ->
                finding.severity() == Severity.ERROR && finding.rule().id().startsWith(rule);
        assertThat(inBothLanguages(mode, wanted))
                .allSatisfy(run ->
                        assertThat(run.result().findings()).as(run.toString()).anyMatch(wanted));
    }

    @Test
    void theOnePairOfManyThatRacesIsFound() {
        Generated run = run(Blueprint.awkward("pair").inGibberish());

        assertThat(run.raisedError()).as(run.toString()).isTrue();
    }

    @Test
    void aFailureThatOnlyOverlapBringsIsAWarningWhateverItSays() {
        CampaignResult result =
                run(Blueprint.awkward("sqlite-locked").inGibberish()).result();

        assertThat(result.findings()).extracting(Finding::rule).contains(Rule.ERROR_UNDER_OVERLAP);
        assertThat(result.verdict()).isEqualTo(Verdict.PASS);
    }
}
