//! Criterion benchmarks of each part of wavefold, on the corpus.

use std::cell::LazyCell;
use std::fs;
use std::hint::black_box;
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput};
use wavefold_cost::{Profile, Statistics};
use wavefold_emulator::RunOptions;
use wavefold_isa::Target;
use wavefold_kernels::{Case, Output, Size, TARGETS, cases};
use wavefold_optimizer::{Options, Pass, optimize};
use wavefold_program::{Program, ReadOptions};

const TARGET: Target = Target::Gfx942;

fn corpus(target: Target, form: Output) -> Vec<Program> {
    cases().unwrap().iter().map(|case| case.program(target, form).unwrap()).collect()
}

/// The bytes of every instruction of a program that was assembled.
fn machine_code(program: &Program) -> impl Iterator<Item = &[u8]> {
    program.functions.iter().flat_map(|function| function.insts()).map(|(_, inst)| {
        let address = inst.origin.address.unwrap();
        let segment = program.segments.iter().rfind(|it| it.address <= address).unwrap();
        &segment.bytes[(address - segment.address) as usize..][..inst.size(program.target) as usize]
    })
}

fn decode(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("decode");
    for &target in TARGETS {
        let programs = corpus(target, Output::Assembly);
        let code: Vec<&[u8]> = programs.iter().flat_map(machine_code).collect();
        let decode = |bytes: &&[u8]| drop(black_box(wavefold_isa::decode(bytes, target).unwrap()));
        group.throughput(Throughput::Elements(code.len() as u64));
        group.bench_function(target.name(), |bench| bench.iter(|| code.iter().for_each(decode)));
    }
}

fn read(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("read");
    for (name, form) in [("mir", Output::Mir), ("assembly", Output::Assembly)] {
        let file = |case: &Case| fs::read(case.path(TARGET, form).unwrap()).unwrap();
        let files: Vec<Vec<u8>> = cases().unwrap().iter().map(file).collect();
        let read =
            |bytes: &Vec<u8>| wavefold_program::read(bytes, &ReadOptions::default()).unwrap();
        group.throughput(Throughput::Bytes(files.iter().map(|file| file.len() as u64).sum()));
        group.bench_function(name, |bench| bench.iter(|| Vec::from_iter(files.iter().map(read))));
    }
}

fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("run");
    group.sampling_mode(SamplingMode::Flat);
    for case in cases().unwrap() {
        let program = case.program(TARGET, Output::Assembly).unwrap();
        let fresh = LazyCell::new(|| case.inputs(Size::Bench).or(case.inputs(Size::Test)).unwrap());
        group.bench_function(case.name(), |bench| {
            let (kernel, options) = (Some(case.name()), RunOptions::default());
            bench.iter_batched_ref(
                || (*fresh).clone(),
                |inputs| {
                    wavefold_emulator::run(&program, kernel, &mut inputs.launch(), &options)
                        .unwrap()
                },
                BatchSize::PerIteration,
            );
        });
    }
}

fn unchecked(passes: &[Pass]) -> Options<'static> {
    let mut options = Options::default();
    (options.passes, options.check) = (passes.to_vec(), None);
    options
}

fn check(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("check");
    group.sampling_mode(SamplingMode::Flat);
    for case in cases().unwrap() {
        group.bench_function(case.name(), |bench| {
            let before = case.program(TARGET, Output::Mir).unwrap();
            let after = optimize(&before, &unchecked(Pass::all())).unwrap().program;
            bench.iter(|| wavefold_checker::check(&before, &after, &Default::default()).unwrap());
        });
    }
}

fn pass(criterion: &mut Criterion) {
    let (mut group, programs) = (criterion.benchmark_group("pass"), corpus(TARGET, Output::Mir));
    for &pass in Pass::all() {
        let options = unchecked(&[pass]);
        let fold = |program| optimize(program, &options).unwrap();
        group.bench_function(pass.name(), |bench| {
            bench.iter(|| Vec::from_iter(programs.iter().map(fold)))
        });
    }
}

fn profile(criterion: &mut Criterion) {
    let case = Case::load("sgemm").unwrap();
    let program = case.program(TARGET, Output::Assembly).unwrap();
    let (kernel, mut inputs) = (&program.functions[0], case.inputs(Size::Test).unwrap());
    let (footprint, options) = (Statistics::of(kernel, TARGET).footprint, RunOptions::default());
    criterion.bench_function("profile/sgemm", |bench| {
        bench.iter(|| {
            Profile::of(&program, kernel, footprint, &mut inputs.launch(), &options).unwrap()
        });
    });
}

fn main() {
    // The one thread of the pool is this one, so no time goes into handing work over.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for group in [decode, read, run, check, pass, profile] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
