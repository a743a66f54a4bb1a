# tpulab: target=cpu
import io
import pandas as pd

df = pd.read_csv(io.StringIO("day,sales\n2024-01-30,3\n2024-01-31,5\n2024-02-01,4\n2024-02-05,8\n"), parse_dates=["day"])
print(df)
print(df.dtypes)
df["weekday"] = df["day"].dt.dayofweek
df["month"] = df["day"].dt.month_name()
df["since"] = (df["day"] - df["day"].min()).dt.days
print(df[df["day"] >= "2024-01-31"])
series = df.set_index("day")["sales"]
print(series.index)
print(series.resample("ME").sum())
print(series.resample("W").mean())
print(series.loc["2024-02"])
stamps = pd.to_datetime(pd.Series(["01.03.2020 10:30:00", "02.03.2020 00:10:00"]), format="%d.%m.%Y %H:%M:%S")
print(stamps)
print(stamps.map(pd.Timestamp.timestamp).tolist(), stamps.dt.strftime("%Y/%m/%d").tolist())
days = pd.date_range("2023-12-30", periods=4)
print(days, days.year.tolist(), days[-1] + pd.Timedelta(days=1))
print(pd.DataFrame({"v": range(3)}, index=pd.date_range("2024-01-01", periods=3, freq="h")))
