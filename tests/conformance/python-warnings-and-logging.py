# tpulab: target=cpu
import logging
import sys
import warnings

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    warnings.warn("old api", DeprecationWarning)
    warnings.filterwarnings("ignore", message="noisy")
    warnings.warn("noisy thing")
print(len(caught), caught[0].category.__name__, caught[0].message)
with warnings.catch_warnings():
    warnings.simplefilter("error", category=UserWarning)
    try:
        warnings.warn("careful")
    except UserWarning as w:
        print("raised", w)
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(name)s: %(message)s", force=True)
log = logging.getLogger("train")
log.info("epoch %d loss %.2f", 1, 0.256)
log.debug("hidden")
own = logging.getLogger("own")
handler = logging.StreamHandler(sys.stdout)
handler.setFormatter(logging.Formatter("[%(levelname)-8s] %(message)s"))
own.addHandler(handler)
own.warning("twice")
own.propagate = False
own.error("once")
