"""One split as each vendor would save it, after the types in their SDKs. A segment is (type, first, last)."""

import gzip
import json
import re

from support.folders import result


def pages(first, last, base=1):
    return list(range(first - 1 + base, last + base))


def snake_case(body):
    if isinstance(body, dict):
        return {
            re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower(): snake_case(value) for key, value in body.items()
        }
    return [snake_case(item) for item in body] if isinstance(body, list) else body


def extend(split, **more):
    splits = [{"type": kind, "name": "", "startPage": first, "endPage": last} for kind, first, last in split]
    return {"object": "split_run", "status": "PROCESSED", "output": {"splits": splits}} | more


def reducto(split, cite=lambda page: page):
    categories = []
    for name in dict.fromkeys(kind for kind, _, _ in split):
        parts = [{"name": "", "pages": list(map(cite, pages(a, b)))} for kind, a, b in split if kind == name]
        held = [page for part in parts for page in part["pages"]]
        categories.append({"name": name, "pages": held, "conf": "high", "partitions": parts})
    return {"result": {"splits": categories}, "usage": {"num_pages": 1, "credits": 4}, "duration": 2.5}


def llamacloud(split):
    segments = [
        {"category": kind, "pages": pages(a, b), "confidence_category": "low"} for kind, a, b in split
    ]
    return {"status": "completed", "error_message": None, "result": {"segments": segments}}


def azure(split):
    documents = [
        {
            "docType": kind,
            "confidence": 0.5,
            "boundingRegions": [{"pageNumber": page} for page in pages(a, b)],
        }
        for kind, a, b in split
    ]
    return {"status": "succeeded", "analyzeResult": {"documents": documents}}


def google(split, before=0):
    def anchor(first, last):
        return {
            "pageRefs": [{"page": str(at)} if at else {} for at in pages(first - before, last - before, 0)]
        }

    return {
        "entities": [{"type": kind, "confidence": 0.5, "pageAnchor": anchor(a, b)} for kind, a, b in split],
        "pages": [{"pageNumber": page} for page in pages(split[0][1], split[-1][2])],
    }


def google_shards(split):
    return {
        f"job/0/d-{index}.json": google([segment], segment[1] - 1)
        | {"shardInfo": {"shardCount": str(len(split))} | ({"shardIndex": str(index)} if index else {})}
        for index, segment in enumerate(split)
    }


def textract_summary(split):
    groups = [
        {"Type": name, "SplitDocuments": [{"Pages": pages(a, b)} for kind, a, b in split if kind == name]}
        for name in sorted({kind for kind, _, _ in split})
    ]
    return {"JobStatus": "SUCCEEDED", "Summary": {"DocumentGroups": groups}}


def textract_pages(split, **more):
    def guesses(kind):
        types = [{"Value": "OTHER", "Confidence": 10}, {"Value": kind, "Confidence": 90}]
        return {"PageType": types, "PageNumber": [{"Value": "1", "Confidence": 99}]}

    results = [
        {"Page": page, "PageClassification": guesses(kind)} for kind, a, b in split for page in pages(a, b)
    ]
    return {"JobStatus": "SUCCEEDED", "Results": results} | more


def bedrock_standard(first, last):
    return {"metadata": {"s3_key": "in/d.pdf", "start_page_index": first - 1, "end_page_index": last - 1}}


def bedrock_sync(split):
    bodies = [json.dumps(body) for body in list(bedrock(split).values())[1:]]
    pairs = zip(bodies[::2], bodies[1::2], strict=True)
    return {"outputSegments": [{"customOutput": custom, "standardOutput": rest} for custom, rest in pairs]}


def bedrock(split):
    files = {"d/job/job_metadata.json": {"job_status": "PROCESSED"}}
    for index, (kind, first, last) in enumerate(split):
        body = {"document_class": {"type": kind}, "split_document": {"page_indices": pages(first, last, 0)}}
        files[f"d/job/0/custom_output/{index}/result.json"] = body | {
            "matched_blueprint": {"confidence": 0.5}
        }
        files[f"d/job/0/standard_output/{index}/result.json"] = bedrock_standard(first, last)
    return files


def landingai(split):
    splits = [{"classification": kind, "pages": pages(a, b, 0), "markdowns": []} for kind, a, b in split]
    return {"splits": splits, "metadata": {"filename": "d.md", "credit_usage": 3, "duration_ms": 1500}}


def mindee(split):
    splits = [{"document_type": kind, "page_range": [a - 1, b - 1]} for kind, a, b in split]
    return {"inference": {"file": {"name": "d.pdf"}, "result": {"splits": splits}}}


def retab_partitions(split):
    entries = reducto(split)["result"]["splits"]
    return {"splits": [{key: entry[key] for key in ("name", "pages", "partitions")} for entry in entries]}


def extend_workflow(split):
    steps = [
        {"parseRun": {"object": "parse_run", "status": "PROCESSED", "failureReason": None}},
        {"splitRun": extend(split, file={"name": "d.pdf"})},
    ]
    step_runs = [{"status": "PROCESSED", "result": step} for step in steps]
    return {"object": "workflow_run", "status": "PROCESSED", "failureReason": None, "stepRuns": step_runs}


def reducto_pipeline(split):
    parse = {"response_type": "parse", "result": {"type": "url", "url": "u"}, "usage": {}}
    steps = {"parse": parse, "extract": None, "split": reducto(split) | {"response_type": "split"}}
    pipeline = {"response_type": "pipeline", "result": steps, "usage": {}}
    return {"status": "Completed", "reason": None, "result": pipeline}


def lines(bodies):
    return "".join(json.dumps(body) + "\n" for body in bodies)


SAVED_FORMS = {
    "retab": lambda split: {"d.json": result(split)},
    "retab-older": lambda split: {
        "7.json": {"splits": result(split)["output"], "file": {"filename": "d.pdf"}}
    },
    "extend": lambda split: {"splr_1.json": extend(split, file={"name": "d.pdf"})},
    "extend-output": lambda split: {"d.json": snake_case(extend(split)["output"])},
    "extend-reviewed": lambda split: {
        "d.json": extend([("mended", 1, 1)], reviewed=True, initialOutput=extend(split)["output"])
    },
    "reducto": lambda split: {"91c0.json": reducto(split), "files.csv": "file,document\n91c0.json,d.pdf\n"},
    "reducto-deep": lambda split: {"d.json": reducto(split, lambda page: {"page_number": page})},
    "reducto-job": lambda split: {"d.json": {"status": "Completed", "result": reducto(split)}},
    "reducto-result": lambda split: {"d.json": reducto(split)["result"]},
    "llamacloud": lambda split: {"D.json": llamacloud(split)},
    "azure": lambda split: {"d.pdf.json": azure(split)},
    "azure-sdk": lambda split: {"d.json": snake_case(azure(split)["analyzeResult"])},
    "google": lambda split: {"d-0.json": google(split)},
    "google-sdk": lambda split: {"d.json": {"document": snake_case(google(split))}},
    "google-shards": google_shards,
    "textract": lambda split: {"d/summary.json": textract_summary(split), "d/1.json": textract_pages(split)},
    "bedrock": bedrock,
    "landingai": lambda split: {"job.json": landingai(split)},
    "mindee": lambda split: {"job.json": mindee(split)},
    "retab-partitions": lambda split: {"d.json": retab_partitions(split)},
    "extend-webhook": lambda split: {
        "d.json": {"eventType": "split_run.processed", "payload": extend(split)}
    },
    "extend-workflow": lambda split: {"run.json": extend_workflow(split)},
    "reducto-pipeline": lambda split: {"d.json": reducto_pipeline(split)},
    "bedrock-sync": lambda split: {"job.json": bedrock_sync(split)},
    "textract-s3": lambda split: {
        "d/summaryResponse/1": textract_summary(split),
        "d/detailedResponse/1": textract_pages(split),
    },
    "dumped-string": lambda split: {"job.json": json.dumps(json.dumps(mindee(split), indent=2))},
    "listing": lambda split: {"all.json": {"data": [result(split, file={"filename": "d.pdf"})]}},
    "keyed": lambda split: {"all.json": {"d.pdf": azure(split)}},
    "list": lambda split: {"all.json": [mindee(split)]},
    "lines": lambda split: {"all.jsonl": lines([{"document": "d", "response": llamacloud(split)}] * 2)},
    "gzip": lambda split: {"all.jsonl.gz": gzip.compress(lines([mindee(split)]).encode(), mtime=0)},
}
"""By name: the files in a model's folder for the document `d`."""
