package dev.mcprace.shrink;

class ShrinkerTest {
    @Test
    void findsTheTwoCallsThatMatterWithoutAHint() {
        Scenario wide = Scenario.of("test", Revision.V2025_11_25, Step.Send.together(IntStream.range(0, 64).mapToObj(i -> Call.plain("c" + i, i % 3, "ping", Json.object())).toList()),
                new Step.Drop("c5"));
        Predicate<Scenario> fails = scenario -> scenario.calls().stream().map(Call::label).toList().containsAll(List.of("c9", "c41"));

        Scenario shrunk = Shrinker.shrink(wide, List.of(), fails, Deadline.inMillis(60_000));

        assertThat(shrunk.calls()).extracting(Call::label).containsExactly("c9", "c41");
        assertThat(shrunk.steps()).hasSize(1);
        assertThat(shrunk.connections()).containsExactly(0);
    }
}
