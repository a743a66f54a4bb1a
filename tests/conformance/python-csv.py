# tpulab: target=cpu
import csv
import io

out = io.StringIO()
writer = csv.writer(out)
writer.writerow(["name", "note", "score"])
writer.writerows([("ann", 'said "hi", left', 0.5), ("bob", None, 3), ("cy", "two\nlines", True)])
print(repr(out.getvalue()))
out.seek(0)
reader = csv.reader(out)
print(next(reader), list(reader), reader.line_num)
out.seek(0)
rows = csv.DictReader(out)
print(rows.fieldnames, [row["score"] for row in rows])
log = io.StringIO()
table = csv.DictWriter(log, fieldnames=["epoch", "loss"], delimiter="\t", lineterminator="\n")
table.writeheader()
table.writerow({"epoch": 1, "loss": 0.25})
table.writerow({"epoch": 2})
print(repr(log.getvalue()))
try:
    table.writerow({"acc": 1})
except ValueError as e:
    print(e)
print(list(csv.reader(["a; b", "", "1;"], delimiter=";", skipinitialspace=True)))
