package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.ModelCheck;
import dev.mcprace.check.Proof;
import dev.mcprace.check.RecordingCheck;
import dev.mcprace.check.Rule;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.compare.Comparison;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.linearizability.Checker;
import dev.mcprace.linearizability.Model;
import dev.mcprace.linearizability.Models;
import dev.mcprace.linearizability.Operation;
import dev.mcprace.linearizability.Result;
import dev.mcprace.model.ModelMapping;
import dev.mcprace.report.HistoryFile;
import dev.mcprace.report.JepsenHistory;
import dev.mcprace.report.Lines;
import dev.mcprace.report.RecordingFile;
import dev.mcprace.report.Stored;
import dev.mcprace.scenario.Oracle;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Judges saved histories and recordings, offline. Prints one line a file; explanations go to stderr.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class CheckCommand implements Callable<Integer> {
    private static final int MOST_SHOWN = 20;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Option(
            names = "--model",
            paramLabel = "NAME",
            description = "register, text-map, map, set, counter or queue. mcprace's own histories need none.")
    @Nullable
    String modelName;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "Budget for each file, after which it is unknown (default: 60s).")
    Duration time = Duration.ofSeconds(60);

    @Parameters(arity = "1..*", paramLabel = "HISTORY")
    List<Path> files = new ArrayList<>();

    private record Judgement(Result.Answer answer, List<String> explanation, boolean otherErrors) {}

    @Override
    public Integer call() {
        List<Verdict> verdicts = files.stream()
                .map(file -> Stored.read(file, reader -> judge(file, reader)))
                .toList();
        return Stream.of(Verdict.FAIL, Verdict.INCONCLUSIVE)
                .filter(verdicts::contains)
                .findFirst()
                .orElse(Verdict.PASS)
                .exitCode();
    }

    private Verdict judge(Path file, BufferedReader reader) throws IOException {
        // The file may be a pipe, which can be read only once.
        List<String> head = new ArrayList<>();
        String header = reader.readLine();
        for (; header != null && header.isBlank(); header = reader.readLine()) {
            head.add(header);
        }
        header = Objects.toString(header, "");
        head.add(header);
        if (RecordingFile.isOne(header)) {
            return judgeRecording(file);
        }
        Judgement judgement = HistoryFile.isOne(header)
                ? judgeOwn(file)
                : judge(
                        model(file),
                        JepsenHistory.read(file, Stream.concat(head.stream(), reader.lines()), model(file)));
        spec.commandLine()
                .getOut()
                .println(Lines.inert(file + ": "
                        + judgement.answer.name().toLowerCase(Locale.ROOT).replace('_', '-')));
        judgement.explanation.forEach(line -> spec.commandLine().getErr().println(Lines.inert("  " + line)));
        return judgement.answer == Result.Answer.NOT_LINEARIZABLE || judgement.otherErrors
                ? Verdict.FAIL
                : judgement.answer == Result.Answer.UNKNOWN ? Verdict.INCONCLUSIVE : Verdict.PASS;
    }

    private Verdict judgeRecording(Path file) {
        List<History> sessions = RecordingFile.read(file);
        List<Suspicion> found = sessions.stream()
                .flatMap(session -> RecordingCheck.inspect(session).stream())
                .toList();
        long replies = sessions.stream()
                .mapToLong(session -> Ledger.of(session, Outcome.Classifier.BY_FLAG)
                        .deliveries()
                        .size())
                .sum();
        long errors = found.stream()
                .filter(suspicion -> suspicion.severity() == Severity.ERROR)
                .count();
        Verdict verdict = errors > 0 ? Verdict.FAIL : replies == 0 ? Verdict.INCONCLUSIVE : Verdict.PASS;
        spec.commandLine()
                .getOut()
                .println(Lines.inert(file + ": " + verdict + ", " + Text.count(errors, "error") + " and "
                        + Text.count(found.size() - errors, "warning") + " in " + replies
                        + (replies == 1 ? " reply" : " replies")));
        found.stream()
                .limit(MOST_SHOWN)
                .flatMap(suspicion -> Stream.concat(
                        Stream.of(suspicion.calls().stream()
                                        .findFirst()
                                        .map(where -> where + ": ")
                                        .orElse("") + suspicion.severity() + " "
                                + suspicion.rule().id() + ": " + suspicion.summary()),
                        suspicion.details().stream()))
                .forEach(line -> spec.commandLine().getErr().println(Lines.inert("  " + line)));
        return verdict;
    }

    private Model<?> model(Path file) {
        String names = " The models are " + String.join(", ", Models.names()) + ".";
        String name = Optional.ofNullable(modelName)
                .orElseThrow(() -> new SetupException(
                        file + " is not one of mcprace's own histories, so it needs --model." + names));
        return Models.named(name)
                .orElseThrow(() -> new SetupException(
                        "there is no model '" + name + "'." + Text.suggestion(name, Models.names()) + names));
    }

    private Judgement judge(Model<?> model, List<Operation> operations) {
        Result result = Checker.check(model, operations, time);
        return new Judgement(
                result.answer(),
                result.counterexample().map(ModelCheck::explain).orElse(List.of()),
                false);
    }

    private Judgement judgeOwn(Path file) {
        Evidence evidence = HistoryFile.readWhole(file);
        ModelMapping mapping = evidence.scenario().oracle() == Oracle.MODEL
                ? evidence.profiles().hints().model()
                : null;
        if (mapping != null) {
            try {
                return judge(
                        modelName == null ? mapping.model() : model(file),
                        List.copyOf(ModelCheck.operations(evidence, mapping).values()));
            } catch (IllegalArgumentException e) {
                throw new SetupException(file + ":1: " + e.getMessage(), e);
            }
        }
        if (modelName != null) {
            throw new SetupException(
                    file
                            + ":1: its tools are not mapped onto a model. Leave out --model, or record it with 'model' in mcprace.yaml.");
        }
        List<Suspicion> errors = Checks.judge(evidence).suspicions().stream()
                .filter( // A stale read is not linearizable, even where a job may excuse it.
                        found -> found.severity() == Severity.ERROR || found.rule() == Rule.STALE_READ)
                .toList();
        List<String> explanation = errors.stream()
                .flatMap(found ->
                        Stream.concat(Stream.of(found.rule().id() + ": " + found.summary()), found.details().stream()))
                .toList();
        if (errors.stream().anyMatch(found -> found.proof() == Proof.SERIAL_RUNS)) {
            return new Judgement(Result.Answer.NOT_LINEARIZABLE, explanation, false);
        }
        Comparison comparison = evidence.comparison();
        boolean explained = comparison != null
                && evidence.scenario().oracle() != Oracle.MARKER_SURVIVAL
                && new SerialRuns(evidence.scenario(), comparison).explained();
        return new Judgement(
                explained ? Result.Answer.LINEARIZABLE : Result.Answer.UNKNOWN,
                explained || !errors.isEmpty()
                        ? explanation
                        : List.of("It holds no serial run that decides it, and no mapping onto a model."),
                !errors.isEmpty());
    }
}
