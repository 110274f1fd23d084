//! What templates do beyond the constructs that `tests/ansible` holds to Ansible.

use std::cell::RefCell;
use std::path::Path;

use pipeline_model::host::FakeHost;
use pipeline_model::{Result, document};
use pipeline_template::{Files, Found, Need, Template};

const VALUES: &str = "{
  Port: 8443, Site: <a&b>, Password: hunter2, Servers: [a, b, c], Net: { Dns: [a, b], items: 3 },
  Users: [{ name: ann }], RootLogin: no, Quoted: 'false', Word: 'no', Ratio: 0.50, V: 1.10, Mode: 0644, Hour: 08,
  Modes: { file: 0644, all: [0755, 1.10] }, Ports: { 8080: alt, 80: http }, Nothing: null,
  Range: 10-20, Namespace: prod, Dict: words, Loop: lo0, Self: me, Debug: true, Caller: ops,
  Facts: { Version: '12' }, Ubuntu: { Version: '22.04' } }";

fn load(source: &str) -> Result<Template> {
    let files = [
        ("t.j2", source),
        ("in.j2", "{{ Inner }}{{ own }}"),
        ("macros.j2", "{% macro port() %}{{ Port | default(80) }}{% endmacro %}"),
    ];
    let files = Files::Embedded(files.map(|(path, text)| (path.to_owned(), text.into())).into());
    Template::load(|path| files.read(&FakeHost::new(), path), "t.j2")
}

fn look_up(name: &str) -> Result<Option<Found>> {
    let value = document::parse(VALUES, Path::new("v.yml"))?.as_map().unwrap().get(name).cloned();
    Ok(match name {
        "Facts" | "Ubuntu" => value.map(Found::Facts),
        "Later" => Some(Found::NotYetKnown),
        _ => value.map(Found::Data),
    })
}

fn render(source: &str) -> Result<String> {
    load(source)?.render(&look_up)
}

fn assert_texts(cases: &[(&str, &str)]) {
    for (source, text) in cases {
        assert_eq!(render(source).map_err(|it| it.to_string()).as_deref(), Ok(*text), "{source}");
    }
}

fn assert_errors(cases: &[(&str, &str)]) {
    for (source, reason) in cases {
        let error = render(source).expect_err(source);
        assert!(
            error.message.contains(reason) && error.message.contains("' fails at line "),
            "{error}"
        );
    }
}

#[test]
fn a_name_has_the_nodes_value_until_the_template_gives_it_another() {
    assert_texts(&[
        ("{% set Port = Port | default(80) %}{{ Port }}", "8443"),
        ("{% with Port = Port | default(80) %}{{ Port }}{% endwith %}", "8443"),
        ("{% for Servers in Servers %}{{ Servers }}{% endfor %}", "abc"),
        ("{% if false %}{% set Port = 1 %}{% endif %}{{ Port }}", "8443"),
        ("{{ Servers[1:] }}", "['b', 'c']"),
        ("{% filter replace('x', Port) %}:x{% endfilter %}", ":8443"),
        ("{{ site }} {{ NET.dns | join(',') }} [{{ Nothing }}]", "<a&b> a,b []"),
    ]);
}

#[test]
fn a_value_is_looked_up_once_and_only_when_it_is_read() {
    let source = "{{ Port }}{{ port }}{% if false %}{{ Password }}{% endif %}{% set Site = 1 %}{{ Site }}{{ range(1) | list }}";
    let asked = RefCell::new(Vec::new());
    let watching = |name: &str| {
        asked.borrow_mut().push(name.to_owned());
        look_up(name)
    };
    load(source).unwrap().render(&watching).unwrap();
    assert_eq!(asked.into_inner(), ["Port"]);
}

#[test]
fn an_undefined_name_is_an_error_unless_it_is_provided_for() {
    let undefined = "'Typo' is not defined";
    assert_errors(&[
        ("\n{{ Typo }}", "'t.j2' fails at line 2: 'Typo' is not defined"),
        ("{{ Net.Dsn.a }}", "'Net.Dsn' is not defined"),
        ("{% include 'in.j2' %}", "'in.j2' fails at line 1: 'Inner' is not defined"),
        ("{% if Typo %}x{% endif %}", undefined),
        ("{% for a in Typo %}{% endfor %}", undefined),
        ("{{ 'a' ~ Typo }}", undefined),
        ("{{ Typo | join(',') }}", undefined),
        ("{{ Servers | join(Typo) }}", undefined),
        ("{{ Typo | tojson }}", undefined),
        ("{{ {'a': [Typo]} | to_nice_yaml }}", undefined),
        ("{{ '%s' | format(Typo) }}", undefined),
        ("{{ [1, Typo] }}", undefined),
        ("{{ [1, Typo] | length }}", undefined),
        ("{{ 1 in [1, Typo] }}", undefined),
        ("{{ Typo is none }}", undefined),
        ("{{ Typo | mandatory }}", undefined),
        (
            "{{ Users | map(attribute='nmae') | join }}",
            "the attribute 'nmae' of an item is not defined",
        ),
        ("{{ Users | selectattr('nmae') }}", "'nmae'"),
        ("{{ Users | sort(attribute='nmae') }}", "'nmae'"),
        (
            "{% import 'macros.j2' as m %}{{ m.port() }}",
            "'Port' is not defined in a template that is loaded without context",
        ),
    ]);
    assert_texts(&[(
        "{{ Net.a.b | default('x') }} {{ Net.a.b is defined }} {{ Typo.a[0] | d(1) }}",
        "x False 1",
    )]);
}

#[test]
fn arguments_come_in_the_order_that_jinja_asks_for() {
    assert_errors(&[
        ("{{ range(*[1], *[2]) }}", "follows the one with *."),
        ("{{ range(*[1], 2) }}", "follows the one with *."),
        ("{{ dict(**{}, a=1) }}", "follows the one with **."),
        ("{{ dict(a=1, {}) }}", "follows one with a name"),
    ]);
}

#[test]
fn a_name_of_the_engine_means_the_variable_wherever_that_can_be_meant() {
    assert_texts(&[
        (
            "{{ range }} {{ range(2) | list }} {{ dict }} {{ dict(a=1) }} {{ debug }}",
            "10-20 [0, 1] words {'a': 1} True",
        ),
        (
            "{% set ns = namespace(n=namespace) %}{{ ns.n }} {{ joiner | default('none') }}",
            "prod none",
        ),
        ("{{ loop }} {% for a in 'x' %}{{ loop.index }} {{ Loop }}{% endfor %}", "lo0 1 lo0"),
        ("{{ self }} {% block b %}b{% endblock %}{{ self.b() }} {{ caller }}", "me bb ops"),
        ("{{ Net.items }} {{ Net.items() | length }} {{ Net.keys | default('none') }}", "3 2 none"),
    ]);
}

#[test]
fn a_value_prints_as_it_was_written_and_counts_as_what_it_means() {
    assert_texts(&[
        (
            "{{ RootLogin }} {{ 'on' if RootLogin else 'off' }} {{ RootLogin | bool }}",
            "no off False",
        ),
        (
            "{{ RootLogin == false }} {{ RootLogin == 'no' }} {{ [RootLogin] | to_json }}",
            "True True [false]",
        ),
        ("{{ 'on' if Word }} {{ Word | bool }} {{ Word | to_json }}", r#"on False "no""#),
        ("{{ 'on' if Quoted }} {{ Quoted | bool }}", "on False"),
        (
            "{{ Ratio }} {{ Ratio > 0.8 }} {{ Ratio * 2 }} {{ V }} {{ V == '1.10' }}",
            "0.50 False 1.0 1.10 True",
        ),
        (
            "{{ Mode }} {{ Modes }} {{ Hour }} {{ Hour | int }}",
            "0644 {'file': 0644, 'all': [0755, 1.10]} 08 8",
        ),
        (
            "{{ Modes | to_json }} {{ Modes | to_yaml }}",
            "{\"file\": \"0644\", \"all\": [\"0755\", 1.10]} all: [0755, 1.10]\nfile: 0644\n",
        ),
        ("{{ Ports[80] }} {{ Ports['80'] }} {{ Ports | sort }}", "http http [80, 8080]"),
        (
            "{% for who in {'office': 'allow', 'all': 'deny'} %}{{ who }} {% endfor %}",
            "office all ",
        ),
    ]);
    let octal = "a number with a leading zero";
    assert_errors(&[
        ("{{ Mode + 1 }}", octal),
        ("{{ Mode == 644 }}", octal),
        ("{{ Mode | int }}", octal),
        ("{{ Site > 1 }}", "cannot be compared"),
        ("{{ Site | bool }}", "none of true"),
    ]);
}

#[test]
fn the_version_of_a_machine_compares_as_a_version() {
    assert_texts(&[
        (
            "{{ Facts.Version >= 20 }} {{ Facts.Version >= '9' }} {{ Facts.Version == 12 }}",
            "False True True",
        ),
        (
            "{{ Ubuntu.Version >= 22.10 }} {{ Ubuntu.Version in ['20.04', '22.04'] }} {{ Ubuntu.Version }}",
            "False True 22.04",
        ),
        (
            "{{ Ubuntu.Version is version('22.10', '<') }} {{ Ubuntu.Version.split('.')[0] | int }}",
            "True 22",
        ),
    ]);
    assert_errors(&[("{{ Facts.Version * 2 }}", "cannot take")]);
}

#[test]
fn ansibles_surprises_are_followed_or_refused() {
    assert_texts(&[
        ("{{ Port }}\n", "8443"),
        ("{{ 'a' if false }}", ""),
        ("{{ 1e16 // -3 }}", "-3333333333333335.0"),
        ("{{ {'a': 'b 😀'} | to_nice_yaml }}", "a: \"b \\U0001F600\"\n"),
    ]);
    assert_errors(&[
        ("{{ Servers }}{% do Servers.append('d') %}", "has been written"),
        ("{% for a in Servers %}{% do Servers.pop() %}{% endfor %}", "changes the length"),
        (r"{{ 'e\u0301' | regex_search('\w+') }}", "would not treat as Ansible does"),
        ("{{ [Servers, Servers] | to_yaml }}", "alias"),
    ]);
}

#[test]
fn the_names_of_earlier_releases_still_work() {
    let source = r"{{ 'a\nb' | lines | chain(Servers) }} {{ Site is startingwith('<') }} {{ Site is endingwith('x') }} {{ Port is int }}";
    assert_texts(&[
        (source, "['a', 'b', 'a', 'b', 'c'] True False True"),
        ("{{ Net | attr('items') }} {{ {'b': 1, 'a': [2]} | pprint }}", "3 {'b': 1, 'a': [2]}"),
    ]);
}

#[test]
fn a_first_line_of_settings_is_obeyed_or_refused() {
    assert_texts(&[(
        "#jinja2: lstrip_blocks: True\n  {% if true %}\n  a\n  {% endif %}\n",
        "  a\n",
    )]);
    assert_errors(&[
        ("#jinja2: lstrip_block: True\n", "no setting 'lstrip_block'"),
        ("#jinja2: lstrip_blocks: \"True\"\n", "True or False"),
        ("#jinja2: trim_blocks: False\n\n{{ 1 +", "line 3"),
    ]);
}

#[test]
fn no_error_shows_a_value() {
    for source in [
        "Net[Password]",
        "Password + 1",
        "Password | from_json",
        "Password | b64decode",
        "Password | bool",
        "'a' | regex_replace(Password ~ '(', '')",
        "'a' | regex_replace('a', '\\\\g<' ~ Password ~ '>')",
        "Users | map(attribute=Password) | join",
        "Users | map(Password)",
        "Users | select(Password)",
        "Password | extract(Net)",
        "'a' | indent(**{Password: 1})",
        "joiner()[Password]",
        "Password is version(1)",
        "('%' ~ Password) % 1",
        "Typo | mandatory(Password)",
    ] {
        let error = render(&format!("{{{{ {source} }}}}")).expect_err(source);
        assert!(!error.to_line().contains("hunter2"), "{}", error.to_line());
    }
}

#[test]
fn past_a_limit_there_is_an_error_that_names_it() {
    let growing = |start: &str, step: &str| {
        format!(
            "{{% set ns = namespace(x={start}) %}}{{% for a in range(200) %}}{{% set ns.x = {step} %}}{{% endfor %}}{{{{ ns.x }}}}"
        )
    };
    let (text, items, levels) = ("limit of 64 MiB", "limit of 1000000 items", "limit of 64 levels");
    assert_errors(&[
        ("{% set a = 'x' * 1000000 %}{% for b in range(9999) %}{{ a }}{% endfor %}", text),
        ("{{ 'x' * 9999999999 }}", text),
        ("{{ 'x' | center(9999999999) }}", text),
        ("{{ ('x' * 99999) | replace('', 'y' * 99999) }}", text),
        ("{{ range(99999) | join('y' * 99999) }}", text),
        ("{{ ('x' * 999) | regex_replace('x', 'y' * 9999999) }}", text),
        ("{{ ['x' * 9999999] * 999 }}", text),
        (&growing("'x'", "ns.x ~ ns.x"), text),
        ("{{ range(9999999999) }}", items),
        ("{{ range(9999) | product(range(9999)) }}", items),
        (&growing("[]", "[ns.x]"), "limit of 100 levels"),
        ("{% set _ = Servers.append(Servers) %}{{ Servers }}", "limit of 100 levels"),
        (
            "{% for a in range(9999) %}{% set b = range(999999) %}{% endfor %}",
            "limit of 20000000 steps",
        ),
        ("{% macro f() %}{{ [f()] | first }}{% endmacro %}{{ f() }}", "limit of 200 levels"),
        ("{% include 't.j2' %}", "limit of 200 levels"),
        ("{% extends 't.j2' %}", "limit of 200 levels"),
        ("{% for a in 'a' recursive %}{{ loop(a) }}{% endfor %}", "limit of 200 levels"),
        (
            &format!("{{% if a %}}{}{{% endif %}}", "{% elif a %}".repeat(20_000)),
            "limit of 1000 branches",
        ),
        (&format!("{{{{ {} }}}}", "[".repeat(20_000) + &"]".repeat(20_000)), levels),
        (&format!("{{{{ {}a }}}}", "not ".repeat(20_000)), levels),
        (&"{% for a in b %}".repeat(20_000), levels),
        (&"{{a}}".repeat(400_000), "limit of 1000000 words"),
    ]);
    let long_chain = format!("{{{{ 0{} }}}}", " + 1 | abs".repeat(20_000));
    assert_texts(&[(&long_chain, "20000")]);
}

#[test]
fn it_knows_which_names_it_cannot_do_without() {
    let source = "{{ Sure }}{% if Flag %}{{ Maybe }}{% endif %}{{ Spare.a | upper | default(1) }}
        {% if Asked is defined %}{{ Asked }}{% endif %}{% set own = 1 %}{{ own }}
        {% for item in List[From:] %}{{ item }}{{ loop.index }}{% endfor %}{% include 'in.j2' %}";
    let template = load(source).unwrap();
    let with = |need| {
        let names = template.names.iter().filter(|(_, it)| it.need == need);
        names.map(|(name, _)| name.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(with(Need::Always), ["Flag", "Inner", "List", "Sure"]);
    assert_eq!(with(Need::InBranch), ["From", "Maybe"]);
    assert_eq!(with(Need::Optional), ["Asked", "Spare", "own"]);
    assert!(template.names["Spare"].may_read("A") && !template.names["Spare"].may_read("b"));
}

#[test]
fn what_no_value_could_mend_is_found_without_a_render() {
    let faults = |source: &str| load(source).unwrap().faults.len();
    for wrong in [
        "{{ A | tpyo }}",
        "{{ A is tpyo }}",
        "{{ A | map('tpyo') }}",
        "{{ A | selectattr('a', 'tpyo') }}",
        "{{ A.tpyo() }}",
        "{{ lookup('env', 'HOME') }}",
        "{% include 'gone' %}",
        "{% import 'macros.j2' as m %}",
    ] {
        assert_eq!(faults(wrong), 1, "{wrong}");
    }
    let right = "{{ A.split() | upper is odd }}{% include 'gone' ignore missing %}
        {% import 'macros.j2' as m with context %}{{ m.port() }}{% block b %}{{ self.b() }}{% endblock %}";
    assert_eq!(faults(right), 0);
}

#[test]
fn a_trial_finds_what_fails_whatever_the_unknown_values_are() {
    let fails = |source: &str| load(source).unwrap().try_out(&look_up).is_err();
    for wrong in [
        "{{ Later }}{{ Net.Dsn }}",
        "{% if Later %}{% set a = 1 %}{% endif %}{{ a }}{{ Site > 1 }}",
        "{% for a in Later %}{% endfor %}{{ Users | map(attribute='nmae') | join }}",
    ] {
        assert!(fails(wrong), "{wrong}");
    }
    for perhaps_right in [
        "{% if Later %}{{ Net.Dsn }}{% endif %}",
        "{% set Site = Later %}{{ Site > 1 }}",
        "{% set a %}{{ Later }}{% endset %}{{ a > 1 }}",
        "{% set l = [] %}{% for a in Later %}{% set _ = l.append(a) %}{% endfor %}{{ l[0] }}",
    ] {
        assert!(!fails(perhaps_right), "{perhaps_right}");
    }
}
