from tools.docs.markdown import REFERENCE
from tools.docs.pages import PAGES, text_of

REFERENCE.mkdir(exist_ok=True)
for name in PAGES:
    (REFERENCE / name).write_text(text_of(name), encoding="utf-8")
    print(f"Wrote docs/reference/{name}")
