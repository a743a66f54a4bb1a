//! Lazy fills, and the limits on memory and work.

use tpulab_tensor::*;

use crate::fixtures::*;

#[test]
fn fills_stay_lazy_until_their_elements_are_needed() -> Result<()> {
    let rt = cpu();
    let huge = rt.full(DType::U8, &[10_000, 1_000_000], 255.0)?;
    let scaled =
        rt.div(&rt.cast(&rt.transpose(&huge, None)?, DType::F32)?, &rt.scalar(DType::F32, 255.0))?;
    let batch = rt.gather(&rt.reshape_to(&scaled, &[-1, 1_000_000])?, &ints(&rt, &[5, 7]), 0)?;
    assert_tensor(rt.slice(&batch, &[Index::all(), Index::at(3)]), &[2], &[1., 1.]);
    assert!(rt.budget().live_bytes() < 1000);
    assert!(matches!(rt.matmul(&scaled, &rt.transpose(&scaled, None)?), Err(Error::Limit(_))));
    assert!(matches!(scaled.data().unwrap().to_f64_vec(), Err(Error::Limit(_))));
    Ok(())
}

#[test]
fn the_byte_limit_counts_live_arrays() {
    let rt = cpu();
    rt.budget().set_byte_limit(6000);
    let draw = || rt.random_normal(&ints(&rt, &[1000]), DType::F32);
    let first = draw().unwrap();
    assert!(
        matches!(draw(), Err(Error::Limit(message)) if message.contains("memory limit of 6000"))
    );
    drop(first);
    assert!(draw().is_ok());
}

#[test]
fn fuel_stops_large_products_and_endless_loops() {
    let rt = cpu();
    rt.budget().set_fuel_limit(200_000);
    let x = counting(&rt, &[200, 200]);
    assert!(rt.add(&x, &rt.scalar_like(1.0, &x)).is_ok());
    rt.budget().set_fuel_limit(300_000);
    assert!(matches!(rt.matmul(&x, &x), Err(Error::Limit(message)) if message.contains("fuel")));
    rt.budget().set_fuel_limit(rt.budget().fuel_used() + 10_000);
    let always = trace(&rt, &[], |_| Ok(vec![rt.scalar(DType::Bool, 1.0)]));
    assert!(matches!(
        rt.while_loop(&always, &trace(&rt, &[], |_| Ok(vec![])), &[]),
        Err(Error::Limit(_))
    ));
}
