//! What a run may read, and where its plots go.

use super::Folder;

const READER: &str = "print(open('in/a.txt').read()); open('in/a.txt', 'w').write('changed')";

#[test]
fn a_run_reads_only_what_was_passed_in_and_changes_none_of_it() {
    let folder = Folder::with(&[("read.py", READER), ("in/a.txt", "secret")]);
    let refused = folder.tpulab("run read.py");
    assert_eq!((refused.status, &*refused.stdout), (3, ""));
    assert!(refused.stderr.contains("there is no file `in/a.txt`"), "{}", refused.stderr);
    for passed in ["in", "./in/a.txt"] {
        assert_eq!(folder.tpulab(&format!("run read.py --data {passed}")).stdout, "secret\n");
    }
    assert_eq!(folder.read("in/a.txt"), "secret");

    let missing = folder.tpulab("run read.py --data nowhere.csv");
    assert!(missing.status == 2 && missing.stderr.contains("nowhere.csv"), "{}", missing.stderr);
}

#[test]
fn plots_are_written_where_asked_and_replace_nothing() {
    let program = "import matplotlib.pyplot as plt\nplt.plot([1, 2])";
    let folder = Folder::with(&[("plot.py", program), ("out/figure-1.svg", "earlier")]);
    let unkept = folder.tpulab("run plot.py");
    assert!(unkept.stdout.is_empty() && unkept.stderr.contains("--figures"), "{}", unkept.stderr);
    assert_eq!(folder.tpulab("run plot.py --figures out").status, 0);
    assert_eq!(folder.read("out/figure-1.svg"), "earlier");
    assert!(folder.read("out/figure-2.svg").starts_with("<svg "));
}
