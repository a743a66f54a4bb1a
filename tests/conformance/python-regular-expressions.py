# tpulab: target=cpu
import re
import string

review = "Great movie!<br /><br />10/10, would watch AGAIN."
clean = re.sub(r"<[^>]+>", " ", review.lower())
print(re.sub("[%s]" % re.escape(string.punctuation), "", clean).split())
print(re.findall(r"(\d+)/(\d+)", review), re.split(r"[!,]\s*", review, maxsplit=1))
found = re.search(r"(?P<score>\d+)/", review)
print(found, found.groupdict(), found.span(), re.match("x", review))
pattern = re.compile(r"again", re.IGNORECASE)
print(pattern, re.compile(r"\d"), pattern.sub(lambda m: m.group().title(), review)[-6:])
