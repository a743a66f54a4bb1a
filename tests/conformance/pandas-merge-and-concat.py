# tpulab: target=cpu tf=2.18
import pandas as pd

people = pd.DataFrame({"id": [1, 2, 3], "name": ["Ann", "Bo", "Cy"], "n": [1, 1, 2]})
orders = pd.DataFrame({"id": [3, 1, 3, 4], "total": [9.5, 3.0, 4.5, 1.0], "n": [5, 6, 7, 8]})
for how in ["inner", "left", "right", "outer"]:
    print(pd.merge(people, orders, on="id", how=how))
print(people.merge(orders.rename(columns={"id": "who"}), left_on="id", right_on="who", suffixes=("", "_order")))
print(people.set_index("id").join(orders.groupby("id")["total"].sum()))
print(pd.concat([people, orders]))
print(pd.concat([people, people], ignore_index=True).drop_duplicates())
print(pd.concat([people, orders["total"]], axis=1))
print(pd.concat([people["n"], orders["n"]], keys=["p", "o"]))
a, b = pd.Series([1, 2, 3], index=list("abc")), pd.Series([10, 20], index=list("bd"))
print(a + b)
print(a.add(b, fill_value=0))
try:
    people.merge(orders, on="total")
except KeyError as e:
    print("KeyError", e)
