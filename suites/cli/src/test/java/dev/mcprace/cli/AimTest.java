package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.fixtures.generated.Blueprint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A race shows only if the calls are aimed at it: at the right field, thing, amount or moment. */
class AimTest {
    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            store=claims,fault=check-then-act,storage=memory,locking=lock-file,refusal=flag,ids=short-random,traits=shuffled+bare-lists+revisions+cache-hits+ignores-cancel,seed=100644 | the field that is claimed is not named like a key
            store=transfers,fault=check-then-act,format=json-lines,refusal=status,replies=structured,ids=counter,stamps=epoch-seconds,traits=request-counter+reasons+stalls+both-eras,seed=100360 | a balance covers the amount once
            store=files,fault=skipped-lock,format=json-lines,locking=global,refusal=flag,ids=counter,traits=more-tools+random-read+concurrency-limit,seed=100148 | a delete meets an append to the same file
            store=sum,fault=lazy-set-up,locking=global,refusal=echo,replies=structured,traits=more-tools+bare-lists+returns-total+in-flight+backup+lazy-open+http+sessionless,field=retries,seed=100017 | an amount is no id
            store=transfers,fault=token-spent-twice,storage=memory,locking=queue,refusal=status,ids=clock,stamps=iso,traits=more-tools+returns-total+as-of+concurrency-limit+token-at-start+stderr-log,seed=100124 | a token is fetched by the first calls
            store=records,fault=answers-in-order,storage=memory,format=json-lines,locking=by-key,refusal=flag,stamps=iso,traits=unannotated+sampling+bare-lists+returns-total+revisions+ignores-cancel+stderr-log,seed=100607 | only markers show whose answer came back
            store=claims,fault=torn-read,storage=uncached,format=text,locking=group-commit,replies=sentences,traits=cache-hits,flag=locked,seed=100750 | a read that says whether it was cached is torn
            store=claims,fault=check-then-act,storage=memory,locking=global,refusal=sentence,replies=sentences,traits=unannotated+audit-log+http+sessionless,seed=100964 | a warning is repeated and shows the error
            store=list,fault=skipped-lock,locking=group-commit,refusal=sentence,replies=sentences,ids=uuid,stamps=http-date,traits=more-tools+unannotated+wait+request-ids+both-eras+ignores-cancel,flag=failed,seed=3100241 | one of a rival's calls does nothing
            store=transfers,fault=check-then-act,storage=memory,locking=by-key,refusal=sentence,replies=sentences,traits=more-tools+request-ids+stalls+ignores-cancel,seed=3300137 | two equal transfers overdraw, where serially one is refused in plain words
            store=list,fault=lost-update,storage=memory,traits=rare-window,seed=1 | a write waits only once the store has entries
            store=transfers,fault=skipped-lock,refusal=echo,replies=structured,traits=more-tools+audit-log,seed=200037 | a log grows with a call that was refused
            store=claims,fault=check-then-act,storage=memory,locking=lock-file,refusal=sentence,ids=clock,traits=wait+narrow-window+http+json-bodies,seed=900162 | a refusal shows which field is the key
            store=queue,fault=check-then-act,storage=memory,locking=queue,refusal=rpc-error,ids=counter,traits=unannotated+wait+reasons,seed=900779 | a call that looks like a read takes the last task
            store=list,fault=answers-in-order,storage=memory,locking=refuse-overlap,refusal=rpc-error,traits=unannotated+sampling+audit-log+paged+late-total+elapsed+revisions+ignores-cancel,seed=900070 | a call that got another's answer is then refused
            store=map,fault=torn-read,locking=lock-file,refusal=flag,ids=counter,stamps=iso,traits=sorted+pid-file,seed=2500878 | a read beside an update is told that there is no such record
            store=transfers,fault=check-then-act,storage=memory,locking=refuse-overlap,refusal=rpc-error,replies=structured,ids=sequence,stamps=date-and-time,traits=more-tools+unannotated+echo+request-counter+flaky-upstream+slow+narrow-window,seed=2500204 | a small amount is refused by chance
            """)
    void theFaultIsFoundAndItsTwinGetsNoError(String blueprint, String why) {
        Generated faulty = Generated.run(Blueprint.parse(blueprint));
        Generated twin =
                Generated.run(Blueprint.parse(blueprint).twin(), null, "state", "handshake", "server-requests");
        assertThat(faulty.found()).as(faulty.toString()).isTrue();
        assertThat(twin.raisedError()).as(twin.toString()).isFalse();
    }

    @Test
    void aPairThatHasFailedIsNotTriedAgainAndEveryOtherIsStillRaced() {
        CampaignResult result = Fixtures.run(Fixtures.settings(
                "--generated store=records,fault=lost-update,traits=more-tools", "state", null, 0, 10));
        assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(result.duties().all())
                .filteredOn(duty -> duty.kind() == Duty.Kind.PAIR)
                .hasSizeGreaterThan(5)
                .allMatch(duty -> duty.done() >= duty.needed());
    }
}
