use std::sync::mpsc;
use std::time::Duration;

use glam::{DVec2, dvec2};

use crate::*;

/// Each tile of a row adds its own number to its eastern neighbour's, and cannot bear 13.
const SUMS: TileStage<Vec<u32>, (Tile, u32, u32), u32> = TileStage {
    name: "Sums",
    version: 1,
    touched: |_, _| None,
    tiles: |row| (0..row.len() as i32 - 1).map(|x| Tile { x, z: 0 }).collect(),
    gather: |row, tile| (tile, row[tile.x as usize], row[tile.x as usize + 1]),
    compute: |&(_, own, east)| if own == 13 { panic!("unlucky") } else { own + east },
};

fn run(engine: &mut Engine, row: &[u32], slice: Option<Duration>) -> (Vec<u32>, Report) {
    let mut pass = engine.pass(Grid::default(), dvec2(1000.0, 0.0), slice);
    let sums = pass.run_tiles(&SUMS, &row.to_vec());
    (sums.values().map(|sum| **sum).collect(), pass.finish())
}

#[test]
fn tiles_are_named_outward_from_the_origin() {
    for (point, name) in [
        ((1.0, -1.0), "E1N1"),
        ((-1.0, 1.0), "W1S1"),
        ((-300.0, 1500.0), "W3S12"),
        ((128.0, 0.0), "E2S1"),
    ] {
        let tile = Grid::default().tile_at(DVec2::from(point));
        assert_eq!(tile.to_string(), name);
        assert_eq!(name.to_lowercase().parse(), Ok(tile));
    }
    assert!(["E0N1", "N1E1", "E1", "É1N1", ""].iter().all(|name| name.parse::<Tile>().is_err()));
}

#[test]
fn only_changed_tiles_compute_and_undo_hits_the_cache() {
    let mut engine = Engine::default();
    assert_eq!(run(&mut engine, &[1, 2, 3, 4, 5], None).1.computed.len(), 4);
    let (sums, report) = run(&mut engine, &[1, 2, 9, 4, 5], None);
    assert_eq!((sums, report.computed.len()), (vec![3, 11, 13, 9], 2));
    let (sums, report) = run(&mut engine, &[1, 2, 3, 4, 5], None);
    assert_eq!((sums, report.computed.len()), (vec![3, 5, 7, 9], 0));
}

#[test]
fn a_full_cache_forgets_old_results_but_not_current_ones() {
    let mut engine = Engine::with_budget(0);
    run(&mut engine, &[1, 2, 3, 4], None);
    assert_eq!(run(&mut engine, &[1, 2, 3, 5], None).1.computed.len(), 1);
    assert_eq!(run(&mut engine, &[1, 2, 3, 4], None).1.computed.len(), 1);
}

#[test]
fn out_of_time_the_nearest_tile_is_new_and_the_rest_stay() {
    let mut engine = Engine::default();
    run(&mut engine, &[1, 1, 1, 1], None);
    for (expected, left) in [([2, 2, 4], 2), ([2, 4, 4], 1), ([4, 4, 4], 0)] {
        let (sums, report) = run(&mut engine, &[2, 2, 2, 2], Some(Duration::ZERO));
        assert_eq!(
            (sums, report.pending.first().map_or(0, |pending| pending.1)),
            (expected.to_vec(), left)
        );
    }
}

#[test]
fn a_stage_that_waits_keeps_its_old_results_until_those_before_it_are_done() {
    let mut engine = Engine::default();
    let mut run = |row: Vec<u32>, slice| {
        let mut pass = engine.pass(Grid::default(), DVec2::ZERO, slice);
        let sums = pass.run_tiles(&SUMS, &row).values().map(|sum| **sum).collect();
        *pass.run_tiles_when_ready(&TileStage { name: "Later", ..SUMS }, &sums)[&Tile::default()]
    };
    assert_eq!(run(vec![1; 3], None), 4);
    assert_eq!([0; 2].map(|_| run(vec![2; 3], Some(Duration::ZERO))), [4, 8]);
}

#[test]
fn a_panic_costs_one_tile_and_stays_reported() {
    let mut engine = Engine::default();
    for _ in 0..2 {
        let (sums, report) = run(&mut engine, &[1, 13, 3, 4], None);
        assert_eq!(
            (sums, report.failures),
            (vec![14, 0, 7], vec!["Sums failed in E2S1: unlucky".to_owned()])
        );
    }
}

#[test]
fn the_scheduler_skips_to_the_newest_snapshot() {
    let (started, starts) = mpsc::channel();
    let (release, gate) = mpsc::channel();
    let pass = move |&snapshot: &u32| {
        started.send(snapshot).unwrap();
        (gate.recv(), snapshot != 1)
    };
    let scheduler = Scheduler::spawn(pass, || {});
    scheduler.request(1);
    assert_eq!(starts.recv(), Ok(1));
    release.send(()).unwrap();
    assert_eq!(starts.recv(), Ok(1), "an incomplete pass goes again");
    (2..=4).for_each(|snapshot| scheduler.request(snapshot));
    release.send(()).unwrap();
    assert_eq!(starts.recv(), Ok(4));
}

/// Its result is that many bytes. It cannot bear 13.
static FILLED: Load<usize, Vec<u8>, String> = Load {
    name: "Filling",
    version: 1,
    compute: |&count| if count == 13 { panic!("unlucky") } else { Ok(vec![7; count]) },
    crashed: |cause| cause,
    bytes: Vec::len,
    codec: Some(Codec { encode: Vec::clone, decode: |bytes| Some(bytes.to_vec()) }),
};

#[test]
fn a_slow_job_is_pending_until_a_later_pass_and_its_panic_is_an_error() {
    let mut engine = Engine::default();
    let mut passes = std::iter::repeat_with(|| {
        let mut pass = engine.pass(Grid::default(), DVec2::ZERO, Some(Duration::ZERO));
        (pass.load(&FILLED, vec![2, 13]), pass.finish().pending)
    });
    assert_eq!(passes.next().unwrap(), (vec![None, None], vec![("Filling", 2, 2)]));
    let (results, _) = passes.find(|(_, pending)| pending.is_empty()).unwrap();
    let lengths: Vec<_> =
        results.into_iter().flatten().map(|result| result.map(|bytes| bytes.len())).collect();
    assert_eq!(lengths, [Ok(2), Err("unlucky".into())]);
}

#[test]
fn the_disk_keeps_results_within_its_budget_and_no_file_of_anothers() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), [0; 9000]).unwrap();
    let computes = |count: usize| {
        let mut engine = Engine::with_disk(DiskCache::with_budget(folder.path().into(), 2500));
        let mut pass = engine.pass(Grid::default(), DVec2::ZERO, None);
        pass.load(&FILLED, vec![count]);
        !pass.finish().computed.is_empty()
    };
    assert_eq!([1000, 1001, 1000, 1001].map(computes), [true, true, false, false]);
    assert!(
        computes(1002) && std::fs::read_dir(folder.path()).unwrap().count() == 4,
        "two results, the notes and .gitignore"
    );
}

#[test]
fn the_disk_gives_nothing_that_its_decoder_cannot_bear_or_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let disk = DiskCache::new(folder.path().join("cache"));
    disk.put(1, &[7]);
    assert_eq!(disk.get(1, |bytes| Some(bytes[0])), Some(7));
    assert_eq!(disk.get(1, |bytes| Some(bytes[1])), None);
    #[cfg(unix)]
    {
        let link = folder.path().join("link");
        std::os::unix::fs::symlink("cache", &link).unwrap();
        assert_eq!(DiskCache::new(link).get(1, |bytes| Some(bytes[0])), None);
    }
}
