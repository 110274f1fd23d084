//! `Directory`.

use serde_json::json;

use crate::scratch::Scratch;

fn with_site() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("site/index.html", "new");
    scratch.write("site/css/site.css", "a {}");
    scratch
}

#[test]
fn a_source_is_laid_over_what_is_there_and_each_difference_is_named() {
    let scratch = with_site();
    scratch.write("www/index.html", "old");
    scratch.write("www/upload", "theirs");
    let folder = json!({ "Path": "www", "Source": "site" });

    let names: Vec<_> = scratch
        .test("Directory", &folder)
        .iter()
        .map(|it| it.split(':').next().unwrap().to_owned())
        .collect();
    scratch.converge("Directory", &folder);

    assert_eq!(names, ["./css", "./index.html"]);
    assert_eq!(
        scratch.listing("www"),
        ["css/", "css/site.css: a {}", "index.html: new", "upload: theirs"]
    );
}

#[test]
fn a_purge_removes_strays_of_any_kind_and_spares_the_neighbours() {
    let mut scratch = with_site();
    for path in [
        "stray",
        "old/deep/page",
        "index.html/inside",
        "css",
        "own.conf",
        "keys/own",
        "keys/stray",
        "data/row",
    ] {
        scratch.write(&format!("www/{path}"), "x");
    }
    scratch.neighbours =
        ["www/own.conf", "www/keys/own", "www/data", "www"].map(Into::into).to_vec();
    scratch.refuses(
        "Directory",
        &json!({ "Path": "www", "Source": "site" }),
        "is a file, not a folder",
    );

    scratch.converge("Directory", &json!({ "Path": "www", "Source": "site", "Purge": true }));

    let kept = [
        "css/",
        "css/site.css: a {}",
        "data/",
        "data/row: x",
        "index.html: new",
        "keys/",
        "keys/own: x",
        "own.conf: x",
    ];
    assert_eq!(scratch.listing("www"), kept);
}

#[test]
fn a_folder_with_content_goes_only_when_that_is_asked() {
    let scratch = with_site();
    scratch.converge("Directory", &json!({ "Path": "a/b/c" }));
    scratch.refuses(
        "Directory",
        &json!({ "Path": "site", "Ensure": "Absent", "Purge": true }),
        "is not empty",
    );
    scratch.refuses(
        "Directory",
        &json!({ "Path": "site/index.html", "Ensure": "Absent", "Force": true }),
        "is a file",
    );

    scratch.converge("Directory", &json!({ "Path": "a/b/c", "Ensure": "Absent" }));
    scratch.converge("Directory", &json!({ "Path": "site", "Ensure": "Absent", "Force": true }));

    assert_eq!(scratch.listing(""), ["a/", "a/b/"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_removed_or_copied_through_a_link() {
    let scratch = with_site();
    scratch.write("precious/data", "rows");
    scratch.write("www/deep/file", "");
    for link in ["www/css", "www/index.html"] {
        scratch.link(link, "../precious");
    }
    scratch.link("www/deep/out", "../../precious");
    scratch.link("alias", "precious");
    assert_eq!(scratch.test("Directory", &json!({ "Path": "alias" })), [""; 0]);

    scratch.refuses(
        "Directory",
        &json!({ "Path": "www", "Source": "site" }),
        "is a link, not a folder",
    );
    for path in ["alias", "./alias"] {
        scratch.refuses(
            "Directory",
            &json!({ "Path": path, "Purge": true }),
            "Purge never follows one",
        );
    }
    scratch.converge("Directory", &json!({ "Path": "www", "Source": "site", "Purge": true }));
    scratch.link("www/out", "../precious");
    scratch.converge("Directory", &json!({ "Path": "www", "Ensure": "Absent", "Force": true }));
    scratch.converge("Directory", &json!({ "Path": "alias/", "Ensure": "Absent" }));

    assert_eq!(scratch.listing("precious"), ["data: rows"]);
}

#[cfg(unix)]
#[test]
fn a_neighbour_is_spared_by_whichever_path_it_is_known() {
    let mut scratch = Scratch::new();
    scratch.write("releases/1/own", "x");
    scratch.write("releases/1/stray", "x");
    scratch.link("current", "releases/1");
    scratch.neighbours = vec!["current/own".into()];

    scratch.converge("Directory", &json!({ "Path": "releases/1", "Purge": true }));

    assert_eq!(scratch.listing("releases/1"), ["own: x"]);
}
