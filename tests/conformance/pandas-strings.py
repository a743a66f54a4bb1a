# tpulab: target=cpu
import pandas as pd

df = pd.DataFrame({"name": [" Braund, Mr. Owen", "Cumings, Mrs. John ", None], "Ticket No": ["A-12", "B-7", "C-300"]})
df.columns = df.columns.str.lower().str.replace(" ", "_")
print(df.columns)
names = df["name"].str.strip()
print(names.str.upper())
print(names.str.len())
print(names.str.contains("Mrs"))
print(names.str.extract(r" ([A-Za-z]+)\.", expand=False))
print(names.str.split(","))
print(names.str.split(",").str[0])
df[["deck", "number"]] = df["ticket_no"].str.split("-", expand=True)
df["number"] = df["number"].astype(int)
df["code"] = df["deck"] + "/" + df["number"].astype(str)
print(df)
print(df["ticket_no"].str.replace(r"\d+", "#", regex=True).tolist())
print(df[df["deck"].isin(["A", "C"]) & df["code"].str.startswith("C")].index.tolist())
reviews = pd.read_csv("sample_data/reviews.csv")
print(reviews.head())
print(reviews["text"].apply(lambda text: len(text.split())).max())
print(reviews["text"].str.split().explode().value_counts().head(3))
try:
    df["number"].str.lower()
except AttributeError as e:
    print(e)
