"""Small invented files in each format."""

import io
import zipfile
from xml.sax.saxutils import escape

import pymarc
import xlsxwriter

ISBN, OTHER_ISBN = "9789999990011", "9789999990028"


def tag(name, *content, **attributes):
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{''.join(content)}</{name}>"


def tags(**texts):
    return "".join(tag(name, text) for name, text in texts.items())


def identifier(isbn):
    return tag("ProductIdentifier", tags(ProductIDType="15", IDValue=isbn))


def product(*content, reference="a", notification="03", isbn=ISBN):
    start = tag("RecordReference", reference) if reference else ""
    return tag("Product", start, tags(NotificationType=notification), identifier(isbn), *content)


def detail(*content, title="Volcanoes"):
    element = tag("TitleElement", tags(TitleElementLevel="01", TitleText=title))
    form = tags(ProductComposition="00", ProductForm="ED")
    return tag("DescriptiveDetail", form, tag("TitleDetail", tags(TitleType="01"), element), *content)


def subject(scheme, code, *, main=False, **attributes):
    text = {"SubjectHeadingText" if scheme == "20" else "SubjectCode": code}
    return tag("Subject", "<MainSubject/>" * main, tags(SubjectSchemeIdentifier=scheme, **text), **attributes)


def audience(code):
    return tag("Audience", tags(AudienceCodeType="01", AudienceCodeValue=code))


def ages(youngest, oldest, unit="17"):
    limits = [
        tags(AudienceRangePrecision=p, AudienceRangeValue=v) for p, v in (("03", youngest), ("04", oldest))
    ]
    return tag("AudienceRange", tags(AudienceRangeQualifier=unit), *limits)


def collateral(*texts):
    """Takes (type, text) pairs."""
    return tag(
        "CollateralDetail",
        *(tag("TextContent", tags(TextType=kind, ContentAudience="00", Text=text)) for kind, text in texts),
    )


def onix(*products, release="3.0"):
    header = tag("Header", tag("Sender", tags(SenderName="Example Press")), tags(SentDateTime="20260105"))
    namespace = f"http://ns.editeur.org/onix/{release}/reference"
    body = tag("ONIXMessage", "\n".join(["", header, *products, ""]), release=release, xmlns=namespace)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def product_2(*content, title="Volcanoes", **options):
    named = tag("Title", tags(TitleType="01", TitleText=title))
    return product(tags(ProductForm="BC"), named, *content, tags(PublisherName="Example Press"), **options)


def onix_2(*products):
    header = tag("Header", tags(FromCompany="Example Press", SentDate="20260105"))
    namespace = "http://www.editeur.org/onix/2.1/reference"
    return tag("ONIXMessage", "\n".join(["", header, *products, ""]), release="2.1", xmlns=namespace)


def marc_record(*lines, status="n", kind="a"):
    """Takes lines such as "245 10$aTitle" and "001 a1"."""
    record = pymarc.Record(leader=f"00000{status}{kind}m a2200000 a 4500")
    for line in lines:
        if line < "010":
            record.add_field(pymarc.Field(line[:3], data=line[4:]))
        else:
            subfields = [pymarc.Subfield(each[0], each[1:]) for each in line[6:].split("$")[1:]]
            record.add_field(pymarc.Field(line[:3], pymarc.Indicators(*line[4:6]), subfields))
    return record


def marc(*lines, **options):
    return marc_record(*lines, **options).as_marc()


def marcxml(*records):
    body = b"\n".join(map(pymarc.record_to_xml, records))
    return b'<collection xmlns="http://www.loc.gov/MARC21/slim">\n%b\n</collection>\n' % body


def as_marc8(record, **replacements):
    """Says MARC-8 in the leader, and puts MARC-8 bytes in place of ASCII words of the same length."""
    for word, data in replacements.items():
        record = record.replace(word.encode(), data)
    return record[:9] + b" " + record[10:]


def fixed_field(*, audience=" ", form="0", language="eng"):
    return f"008 {'260105s2026':22}{audience:11}{form} {language} d"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def epub_files(files, manifest="", metadata="", spine=""):
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:title>Volcanoes</dc:title>{metadata}</metadata>"
        f"<manifest>{manifest}</manifest><spine>{spine}</spine></package>"
    )
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/package.opf"/></container>',
        "book/package.opf": package,
        **files,
    }


def ncx(*titles):
    points = (tag("navPoint", tag("navLabel", tag("text", escape(title)))) for title in titles)
    return tag("ncx", tag("navMap", *points), xmlns="http://www.daisy.org/z3986/2005/ncx/")


def epub(*titles, metadata=""):
    return zipped(epub_files({"book/toc.ncx": ncx(*titles)}, '<item id="n" href="toc.ncx"/>', metadata))


def pdf_book(pages, outline=(), xmp=b""):
    """Takes each page's lines, and (title, page) pairs."""
    first_entry = 6 + 2 * len(pages)
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R/Metadata 5 0 R>>",
        f"<</Type/Pages/Kids[{' '.join(f'{6 + 2 * n} 0 R' for n in range(len(pages)))}]/Count {len(pages)}>>",
        f"<</First {first_entry} 0 R>>" if outline else "<<>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        stream(xmp.decode("latin-1"), "/Type/Metadata/Subtype/XML"),
    ]
    for number, lines in enumerate(pages):
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 4 0 R>>>>"
        shown = "".join(f"({line})'" for line in lines)
        objects += f"<<{page}/Contents {7 + 2 * number} 0 R>>", stream(f"BT/F 9 Tf 12 TL 40 780 Td{shown} ET")
    for number, (title, page) in enumerate(outline, 1):
        following = f"/Next {first_entry + number} 0 R" * (number < len(outline))
        objects.append(f"<</Title({title})/Parent 3 0 R/Dest[{6 + 2 * page} 0 R/Fit]{following}>>")
    return pdf_file(objects, "")


def stream(data, about=""):
    return f"<<{about}/Length {len(data)}>>\nstream\n{data}\nendstream"


def pdf(*outline, info="", trailer=""):
    entries = [
        f"<</Title({title})/Parent 5 0 R{f'/Next {number + 1} 0 R' * (number < 5 + len(outline))}>>"
        for number, title in enumerate(outline, 6)
    ]
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 5 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>",
        f"<<{info}>>",
        "<</First 6 0 R>>" if outline else "<<>>",
        *entries,
    ]
    return pdf_file(objects, f"/Info 4 0 R{trailer}")


def pdf_file(objects, trailer):
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {size}\n{table}{end}".encode("latin-1")


def workbook(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()
