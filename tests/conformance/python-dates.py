# tpulab: target=cpu
import time
from datetime import date, datetime, timedelta

start = datetime(2024, 2, 28, 23, 30)
end = start + timedelta(days=1, hours=2, seconds=5)
print(end, repr(end), end - start, (end - start).total_seconds(), end > start)
print(end.strftime("%Y%m%d-%H%M%S %a %b %j %I%p"), f"{end:%d/%m/%y}", end.isoformat(), end.weekday())
print(datetime.strptime("01.01.2009 00:10:00", "%d.%m.%Y %H:%M:%S"), datetime.fromisoformat("2020-05-17T08:00:00"))
print(date(2023, 12, 25) - date(2023, 1, 1), end.date(), end.replace(year=2020).year, repr(date(2023, 1, 2)))
print(timedelta(seconds=3725), timedelta(seconds=-1.5), repr(timedelta(minutes=90) * 2), timedelta(days=1) / timedelta(hours=6))
print(len(datetime.now().strftime("%Y%m%d-%H%M%S")), time.strftime("%H:%M:%S", time.gmtime(3725)))
began = time.perf_counter()
time.sleep(0.01)
print(time.perf_counter() - began >= 0.009, time.process_time() >= 0)
for bad in (lambda: date(2023, 2, 30), lambda: datetime.strptime("x", "%Y")):
    try:
        bad()
    except ValueError as e:
        print(e)
