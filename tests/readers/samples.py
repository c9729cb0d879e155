"""Small writers of each format, for the tests and for benchmarks/paths."""

import csv
import io
import json
import textwrap
import zipfile
from html import escape

import duckdb
import xlsxwriter

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def pdf(pages):
    """Each page is a list of (x, y, text) or (x, y, text, "bold"), or "scan" for a page that is one picture."""
    font = "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/{}>>"
    kids = " ".join(f"{6 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        font.format("Helvetica"),
        font.format("Helvetica-Bold"),
        "<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>stream\nx\nendstream",
    ]
    for page in pages:
        content = "600 0 0 780 0 0 cm /Scan Do" if page == "scan" else "\n".join(_shown(*line) for line in page)
        resources = "<</Font<</plain 3 0 R/bold 4 0 R>>/XObject<</Scan 5 0 R>>>>"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{resources}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body, table = io.StringIO(), f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    body.write("%PDF-1.4\n")
    for number, content in enumerate(objects, 1):
        table += f"{body.tell():010} 00000 n \n"
        body.write(f"{number} 0 obj\n{content}\nendobj\n")
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{body.tell()}\n%%EOF\n"
    return (body.getvalue() + table + trailer).encode("cp1252", "replace")


def _shown(x, y, text, font="plain"):
    text = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} 10 Tf {x} {y} Td ({text}) Tj ET"


def typeset(paragraphs):
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 95), ""]]
    pages = [lines[start : start + 50] for start in range(0, len(lines), 50)]
    return pdf([[(72, 700 - 12 * row, line) for row, line in enumerate(page) if line] for page in pages])


def docx(body, **parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {WORD}><w:body>{body}</w:body></w:document>")
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {WORD}>{content}</w:{name}>")
    return file.getvalue()


def paragraph(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def xlsx(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def delimited(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def parquet(path, query):
    duckdb.sql(query).write_parquet(str(path))
    return path


def record(kind, content_type, payload, number=1):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{number}>\r\nWARC-Date: 2024-01-02T03:04:05Z\r\n"
        f"WARC-Target-URI: <https://example.org/{number}>\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(payload)}\r\n\r\n"
    )
    return head.encode() + payload + b"\r\n\r\n"


def wet(texts):
    return b"".join(record("conversion", "text/plain", text.encode(), number) for number, text in enumerate(texts, 1))


def response(body, headers="Content-Type: text/html", status="200 OK", number=1):
    payload = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    return record("response", "application/http; msgtype=response", payload, number)
