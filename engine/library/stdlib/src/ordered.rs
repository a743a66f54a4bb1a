//! `heapq` and `bisect`. A heap's items move as in CPython, since programs print them.

use tpulab_python::{
    Args, CompareOp, List, Member, ModuleDef, Res, Value, Vm, function, index_error,
};

pub(crate) static HEAPQ: ModuleDef = ModuleDef {
    name: "heapq",
    members: &[&[Member::run_only(&[
        function!("heapify(heap)", async heapify),
        function!("heappush(heap, item)", async push),
        function!("heappop(heap)", async pop),
        function!("heapreplace(heap, item)", async replace),
        function!("heappushpop(heap, item)", async replace),
        function!("nlargest(n, iterable, key=None)", async extremes),
        function!("nsmallest(n, iterable, key=None)", async extremes),
    ])]],
};

pub(crate) static BISECT: ModuleDef = ModuleDef {
    name: "bisect",
    members: &[&[Member::run_only(&[
        function!("bisect_left(a, x, lo=0, hi=None, *, key=None)", async bisect),
        function!("bisect_right(a, x, lo=0, hi=None, *, key=None)", async bisect),
        function!("insort_left(a, x, lo=0, hi=None, *, key=None)", async bisect),
        function!("insort_right(a, x, lo=0, hi=None, *, key=None)", async bisect),
        Member::Alias("bisect", "bisect_right"),
        Member::Alias("insort", "insort_right"),
    ])]],
};

async fn is_less(vm: &Vm, left: &Value, right: &Value) -> Res<bool> {
    vm.spend(1)?;
    vm.truth(&vm.compare(CompareOp::Less, left, right).await?).await
}

/// A comparison may change the list, so each access is checked.
struct Heap<'a>(&'a Vm, List);

impl Heap<'_> {
    fn length(&self) -> Res<usize> {
        self.1.read(<[Value]>::len)
    }

    fn get(&self, at: usize) -> Res<Value> {
        self.1
            .read(|items| items.get(at).cloned())?
            .ok_or_else(|| index_error("index out of range"))
    }

    fn set(&self, at: usize, item: Value) -> Res<Value> {
        let old = self.get(at)?;
        self.1.update(self.0, |items| items[at] = item).map(|()| old)
    }

    fn swap(&self, first: usize, second: usize) -> Res<()> {
        self.set(first, self.set(second, self.get(first)?)?).map(drop)
    }

    async fn raise(&self, top: usize, mut at: usize) -> Res<()> {
        while at > top && is_less(self.0, &self.get(at)?, &self.get((at - 1) / 2)?).await? {
            self.swap(at, (at - 1) / 2)?;
            at = (at - 1) / 2;
        }
        Ok(())
    }

    /// Sinks an item to a leaf, and then raises it to its place.
    async fn settle(&self, top: usize) -> Res<()> {
        let (mut at, length) = (top, self.length()?);
        while 2 * at + 1 < length {
            let left = 2 * at + 1;
            let goes_right = left + 1 < length
                && !is_less(self.0, &self.get(left)?, &self.get(left + 1)?).await?;
            self.swap(at, left + usize::from(goes_right))?;
            at = left + usize::from(goes_right);
        }
        self.raise(top, at).await
    }

    async fn replace_first(&self, item: Value) -> Res<Value> {
        let first = self.set(0, item)?;
        self.settle(0).await.map(|()| first)
    }
}

async fn heapify(vm: &Vm, args: &Args) -> Res<Value> {
    let heap = Heap(vm, args[0].to()?);
    for top in (0..heap.length()? / 2).rev() {
        heap.settle(top).await?;
    }
    Ok(Value::None)
}

async fn push(vm: &Vm, args: &Args) -> Res<Value> {
    let heap = Heap(vm, args[0].to()?);
    let at = heap.length()?;
    vm.grow(at)?;
    heap.1.push(vm, args[1].clone());
    heap.raise(0, at).await.map(Value::from)
}

async fn pop(vm: &Vm, args: &Args) -> Res<Value> {
    let heap = Heap(vm, args[0].to()?);
    let last = heap.1.update(vm, Vec::pop)?.ok_or_else(|| index_error("index out of range"))?;
    if heap.length()? == 0 { Ok(last) } else { heap.replace_first(last).await }
}

async fn replace(vm: &Vm, args: &Args) -> Res<Value> {
    let (heap, item) = (Heap(vm, args[0].to()?), args[1].clone());
    if args.callee() == "heappushpop"
        && (heap.length()? == 0 || !is_less(vm, &heap.get(0)?, &item).await?)
    {
        return Ok(item);
    }
    heap.replace_first(item).await
}

async fn extremes(vm: &Vm, args: &Args) -> Res<Value> {
    let sorted =
        vm.sorted(vm.collect(&args[1]).await?, &args[2], args.callee() == "nlargest").await?;
    Ok(Value::list(sorted.into_iter().take(args[0].to::<i64>()?.try_into().unwrap_or(0))))
}

async fn bisect(vm: &Vm, args: &Args) -> Res<Value> {
    let keyed = async |item: Value| match &args["key"] {
        Value::None => Ok(item),
        key => vm.call(key, [item]).await,
    };
    let inserts = args.callee().starts_with("insort");
    let wanted = if inserts { keyed(args[1].clone()).await? } else { args[1].clone() };
    let length = vm.len(&args[0]).await?;
    let (mut low, mut high) =
        (args.get::<u64>("lo")?, args.get::<Option<u64>>("hi")?.unwrap_or(length));
    while low < high {
        let middle = low.midpoint(high);
        let item = keyed(vm.get_item(&args[0], &middle.into()).await?).await?;
        let is_before = match args.callee().ends_with("left") {
            true => is_less(vm, &item, &wanted).await?,
            false => !is_less(vm, &wanted, &item).await?,
        };
        (low, high) = if is_before { (middle + 1, high) } else { (low, middle) };
    }
    if !inserts {
        return Ok(low.into());
    }
    vm.call_method(&args[0], "insert", tpulab_python::Call::new([low.into(), args[1].clone()]))
        .await
}
