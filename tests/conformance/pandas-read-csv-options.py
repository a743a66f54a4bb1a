# tpulab: target=cpu
import io
import pandas as pd

text = 'id,name,score,passed,note\n1,"Lee, Ann",9.5,True,\n2,Bo,?,False,"said ""hi"""\n\n3,Cy,7,True,NA\n'
df = pd.read_csv(io.StringIO(text))
print(df)
print(df.dtypes)
print(pd.read_csv(io.StringIO(text), na_values="?", usecols=["id", "score"], index_col=0))
print(pd.read_csv(io.StringIO(text), dtype={"id": "float32", "name": "category"}, nrows=2).dtypes)
print(pd.read_csv(io.StringIO("1;2,5\n3;4,25\n"), sep=";", decimal=",", header=None))
raw = "18.0   8   307.0\t\"chevrolet malibu\"\n15.0   8   ?\t\"buick\"\n"
print(pd.read_csv(io.StringIO(raw), names=["mpg", "cyl", "disp"], na_values="?", comment="\t", sep=" ", skipinitialspace=True))
print(pd.read_csv(io.StringIO("a  b\n 1   2\n3 4\n"), sep=r"\s+"))
with open("bom.csv", "wb") as f:
    f.write(b"\xef\xbb\xbfx,x,\r\n1,2,3\r\n4,5\r\n")
print(pd.read_csv("bom.csv"))
print(df.to_csv(index=False))
df.to_csv("out.csv")
print(pd.read_csv("out.csv").columns)
print(pd.read_csv("out.csv", index_col=0).equals(df))
for bad in ["a,b\n1,2\n3,4,5\n", ""]:
    try:
        pd.read_csv(io.StringIO(bad))
    except ValueError as e:
        print(type(e).__name__, e)
try:
    pd.read_csv("absent.csv")
except FileNotFoundError as e:
    print(e)
