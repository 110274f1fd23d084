//! Batches, and the start order that keeps to them.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::time::{Duration, SystemTime};

use pipeline_ledger::{
    Amount, Batch, Ending, Event, FileStatus, Heading, Ledger, Mode, Next, NodeLedger, Revision,
    StartOrder, deal_into_batches,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each node is written as the letters of its groups, with `!` for a canary.
fn dealt(nodes: &str, sizes: &str) -> Vec<Vec<usize>> {
    let groups: Vec<Vec<_>> =
        nodes.split(' ').map(|it| it.trim_end_matches('!').chars().collect()).collect();
    let is_canary: Vec<_> = nodes.split(' ').map(|it| it.ends_with('!')).collect();
    let sizes: Vec<_> = sizes.split_whitespace().map(|it| Amount::parse(it).unwrap()).collect();
    let (order, batches) = deal_into_batches(&groups, &is_canary, &sizes, 0);
    let starts = [0].into_iter().chain(batches.iter().map(|batch| batch.end));
    starts.zip(&batches).map(|(start, batch)| order[start..batch.end].to_vec()).collect()
}

#[test]
fn sizes_are_taken_in_turn_and_the_last_repeats() {
    let expected: [&[usize]; 5] = [&[0], &[1, 2, 3], &[4, 5], &[6, 7], &[8]];
    assert_eq!(dealt("a a a a a a a a a", "1 3 25%"), expected);
    assert_eq!(dealt("a a", "10%"), [[0], [1]]);
}

#[test]
fn canaries_are_a_batch_of_their_own() {
    assert_eq!(dealt("a a! a a!", ""), [[1, 3], [0, 2]]);
}

#[test]
fn the_sizes_hold_among_canaries_too() {
    let expected: [&[usize]; 3] = [&[0, 3], &[1], &[2, 4]];
    assert_eq!(dealt("d! d! d w! w", "1"), expected);
}

#[test]
fn no_batch_has_more_of_a_group_than_its_size() {
    let expected: [&[usize]; 3] = [&[0, 2], &[1, 3], &[4]];
    assert_eq!(dealt("d d w w dw", "1"), expected);
}

#[test]
fn an_amount_is_a_count_or_a_percentage() {
    assert_eq!(Amount::parse(" 25 % ").map(|it| it.of(10)), Some(2));
    for text in ["", "%", "-1", "1.5", "101%", "half"] {
        assert_eq!(Amount::parse(text), None, "{text}");
    }
}

/// The nodes that start, when the running one that `picks` chooses ends next.
fn started(start_order: &StartOrder, fails: &[bool], picks: &[usize]) -> Vec<usize> {
    let mut ledger = Ledger::new(Heading::default());
    ledger.list(fails.iter().map(|_| NodeLedger::not_run("".into(), "".into(), Mode::Set)));
    let batch_of = |node: &usize| start_order.batches.partition_point(|batch| batch.end <= *node);
    let (mut started, mut running, mut picks) = (Vec::new(), Vec::new(), picks.iter().cycle());
    loop {
        match start_order.next(&ledger) {
            Next::Start(node) => {
                ledger.hand_out();
                started.push(node);
                running.push(node);
                assert!(running.len() <= start_order.throttle_limit.get());
                assert_eq!(running.iter().map(batch_of).collect::<HashSet<_>>().len(), 1);
            }
            Next::Wait => {
                let node = running.remove(picks.next().unwrap() % running.len());
                let status =
                    if fails[node] { FileStatus::ReportFailed } else { FileStatus::Completed };
                let ending =
                    Ending { status, error_message: None, duration: Duration::ZERO, rsop: None };
                let start = Event::Started {
                    at: SystemTime::now(),
                    revision: Revision::default(),
                    engine: "".into(),
                    policy_bypassed: false,
                };
                for event in [start, Event::Planned(Vec::new()), Event::Ended(ending)] {
                    ledger.apply(node, event);
                }
                ledger.take_back(node);
            }
            Next::Halt(_) | Next::IdleCanary(_) | Next::Stop => {
                assert!(running.is_empty());
                return started;
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_same_nodes_run_however_many_at_once_and_whichever_ends_first(
        fails in prop::collection::vec(prop::bool::weighted(0.2), 1..20),
        picks in prop::collection::vec(0..8_usize, 1..8),
        size in 1..6_usize,
        tolerated in 0..3_usize,
        limit in 1..6_usize,
    ) {
        let count = fails.len();
        let (_, batches) =
            deal_into_batches(&vec![vec![()]; count], &vec![false; count], &[Amount::Count(size)], tolerated);
        let is_too_many = |batch: &&Batch| fails[..batch.end].iter().filter(|it| **it).count() > tolerated;
        let expected = batches.iter().find(is_too_many).map_or(count, |batch| batch.end);

        let start_order = StartOrder { throttle_limit: NonZeroUsize::new(limit).unwrap(), batches };
        prop_assert_eq!(started(&start_order, &fails, &picks), (0..expected).collect::<Vec<_>>());
    }
}
