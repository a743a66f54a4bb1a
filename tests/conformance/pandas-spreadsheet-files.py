# tpulab: target=cpu
import os
import tempfile

import pandas as pd

PATH = os.path.join(tempfile.mkdtemp(), "sheet.csv")
TEXT = "name,price\r\nCafé – “x”,1.5\r\n€uro,2\r\n"


def show(content, **options):
    with open(PATH, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    try:
        frame = pd.read_csv(PATH, **options)
    except UnicodeDecodeError as error:
        print("UnicodeDecodeError", str(error).split(" in position")[0])
    except ValueError as error:
        print(type(error).__name__, error)
    else:
        print(list(frame.columns), [str(dtype) for dtype in frame.dtypes], frame.values.tolist())


for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]:
    show(TEXT.encode(encoding), encoding=encoding)
show(TEXT.encode("utf-8-sig"))
show(TEXT.encode("utf-16"))
show(TEXT.encode("cp1252"))
show(TEXT.encode("cp1252"), encoding="ISO-8859-1")
show(TEXT.encode("cp1252"), encoding_errors="replace")
show(b"a\n\x81\n", encoding="windows-1252")
show(TEXT.replace(",", "\t").encode("utf-16"), encoding="utf-16", sep="\t")
show(TEXT.replace("\r\n", "\r"))

show("a;b\r\n1,5;1.234,5\r\n")
show("a;b\r\n1,5;1.234,5\r\n", sep=";", decimal=",", thousands=".")
show("sep=;\r\na;b\r\n1;2\r\n", sep=";", skiprows=1)
show("Report\r\n\r\na,b\r\n1,2\r\n")
show("Report,,\r\n,,\r\na,b,\r\n1,2,\r\n,,\r\n", header=2)
show("a,b\r\n1,2,\r\n3,4,\r\n", index_col=False)
show('a, b\r\n"two\r\nlines", 1 \r\n"say ""hi""",2\r\n')
show('a,b,c,d,e\r\n"1,234",12%,TRUE,#N/A,1.00E+03\r\n5,$3,FALSE,#DIV/0!,007\r\n')
show("a,b\r\n1\u00a0,\u22122\r\n3,4")
show("a,b\r\n   \r\n1,2\r\n\r\n")
show("")
