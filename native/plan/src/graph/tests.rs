use std::collections::BTreeSet;

use pipeline_model::{Value, map};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{LOCAL_TARGET, Target};

/// Resource `i` depends on the resources numbered in `dependencies[i]`.
fn order_of(dependencies: &[Vec<usize>]) -> Result<Vec<usize>> {
    let resource = |(number, needed): (usize, &Vec<usize>)| {
        let depends_on: Value = needed.iter().map(|other| format!("A/B/{other}")).collect();
        Resource::parse(
            &map! { "type" => "A/B", "name" => number, "dependsOn" => depends_on }.into(),
            None,
            &Target::of_setting(LOCAL_TARGET.into(), [].into()).into(),
        )
    };
    let resources: Vec<_> = dependencies.iter().enumerate().map(resource).collect();
    let mut findings = Vec::new();
    let graph = Graph::new(&resources, &mut findings);
    assert!(findings.is_empty());
    graph.order(&resources)
}

#[test]
fn a_long_chain_needs_no_stack() {
    let length = 100_000;
    let chain: Vec<_> =
        (1..=length).map(|next| Vec::from_iter((next < length).then_some(next))).collect();
    assert!(order_of(&chain).unwrap().into_iter().eq((0..length).rev()));
}

#[test]
fn the_cycle_shown_leaves_out_what_only_waits_for_it() {
    let error = order_of(&[vec![1], vec![2], vec![1], vec![]]).unwrap_err();
    let expected = "[Sort-DependsOn] Circular dependency detected among resources: A/B/0, A/B/1, A/B/2. \
                    One cycle: A/B/1 -> A/B/2 -> A/B/1.";
    assert_eq!(error.message, expected);
}

fn linked(key: &str, links: [&[&str]; 4]) -> (Vec<Resource>, Graph) {
    let resource = |(name, links): (&str, &[&str])| {
        let keys = map! { "type" => "A/B", "name" => name, key => links.iter().copied().collect::<Value>() };
        Resource::parse(
            &keys.into(),
            None,
            &Target::of_setting(LOCAL_TARGET.into(), [].into()).into(),
        )
    };
    let resources: Vec<_> =
        ["x::1", "x::2", "y::1", "y::2"].into_iter().zip(links).map(resource).collect();
    let mut findings = Vec::new();
    let graph = Graph::new(&resources, &mut findings);
    assert!(findings.is_empty());
    (resources, graph)
}

#[test]
fn a_link_to_an_instance_equals_links_to_its_members() {
    let (instance, members) = (&["composite/C/Y"][..], &["A/B/y::1", "A/B/y::2"][..]);
    for key in ["dependsOn", "notify"] {
        let [short, long] = [instance, members].map(|links| linked(key, [links, links, &[], &[]]));
        assert_eq!(short.1.order(&short.0).unwrap(), long.1.order(&long.0).unwrap());
        for Resource { identity, .. } in &long.0 {
            assert_eq!(short.1.dependencies(identity, None), long.1.dependencies(identity, None));
            assert_eq!(short.1.notified_by(identity), long.1.notified_by(identity));
            assert_eq!(short.1.is_notified(identity), long.1.is_notified(identity));
            for kind in [EdgeKind::DependsOn, EdgeKind::Notify] {
                let [short, long] = [&short.1, &long.1].map(|graph| {
                    graph
                        .links(identity, kind)
                        .flat_map(|link| graph.follow(link))
                        .collect::<BTreeSet<_>>()
                });
                assert_eq!(short, long);
            }
        }
    }
}

#[test]
fn the_cause_is_that_of_the_first_declared_dependency_that_has_one() {
    let (instance, members) = (&["Composite/C/x"][..], &["A/B/x::2", "A/B/x::1"][..]);
    let situations =
        [(&["x::2", "x::1"][..], Some("x::1")), (&["x::2"], Some("x::2")), (&["y::1"], None)];
    for (links, (affected, expected)) in
        [instance, members].into_iter().flat_map(|it| situations.map(|case| (it, case)))
    {
        let (_, graph) = linked("dependsOn", [&[], &[], links, links]);
        let mut causes = Causes::default();
        for name in affected {
            causes.note(&graph, &format!("A/B/{name}").into(), (*name).into());
        }
        for dependant in ["A/B/y::1", "A/B/y::2"] {
            let cause = causes.among_dependencies(&graph, &dependant.into(), None);
            assert_eq!(cause.map(|it| &**it), expected);
        }
    }
}

#[test]
fn a_cycle_through_instances_names_them() {
    let (resources, graph) =
        linked("dependsOn", [&["Composite/C/y"], &[], &["Composite/C/x"], &[]]);
    let cycle = "A/B/x::1 -> Composite/C/y -> A/B/y::1 -> Composite/C/x -> A/B/x::1.";
    assert!(graph.order(&resources).unwrap_err().message.ends_with(cycle));
}

/// The documented order, by the slowest and plainest method.
fn reference_order(dependencies: &[Vec<usize>]) -> Vec<usize> {
    let (mut queue, mut taken) = (Vec::new(), 0);
    loop {
        for (number, needed) in dependencies.iter().enumerate() {
            if !queue.contains(&number) && needed.iter().all(|other| queue[..taken].contains(other))
            {
                queue.push(number);
            }
        }
        if taken == queue.len() {
            return queue;
        }
        taken += 1;
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_is_first_in_first_out(edges in prop::collection::vec((0..12_usize, 0..12_usize), 0..16)) {
        let mut dependencies = vec![Vec::new(); 12];
        for (later, earlier) in edges.into_iter().filter(|(later, earlier)| later != earlier) {
            dependencies[later].push(earlier);
        }
        let expected = Some(reference_order(&dependencies)).filter(|order| order.len() == 12);
        prop_assert_eq!(order_of(&dependencies).ok(), expected);
    }
}
