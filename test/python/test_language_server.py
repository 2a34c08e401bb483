import json
import subprocess
import sys
from pathlib import Path

TEXT = """func.func @k(%x: vector<8xi8>) attributes {genx.kernel} {
  %sum = genx.uadd_sat %x, %x : vector<8xi8>
  %more = genx.uadd_sat %sum, %x : vector<8xi8>
  return
}
"""


def converse(*messages):
    """The results by their requests' ids, and each list of diagnostics."""
    start = {"id": "start", "method": "initialize", "params": {"capabilities": {}}}
    messages = [start, *messages, {"id": "end", "method": "shutdown"}, {"method": "exit"}]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages]
    framed = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    output = subprocess.check_output([Path(sys.executable).with_name("genx-lsp-server"), "--stdio"], input=framed)
    replies = [json.loads(part.split(b"\r\n\r\n", 1)[1]) for part in output.split(b"Content-Length: ")[1:]]
    results = {reply["id"]: reply["result"] for reply in replies if "id" in reply}
    return results, [reply["params"]["diagnostics"] for reply in replies if "id" not in reply]


def opening(text):
    document = {"uri": "file:///k.mlir", "languageId": "mlir", "version": 1, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": document}}


def question(name, line, character):
    place = {"textDocument": {"uri": "file:///k.mlir"}, "position": {"line": line, "character": character}}
    return {"id": name, "method": f"textDocument/{name}", "params": place}


def test_it_knows_our_ops():
    asked = [question("definition", 2, 26), question("hover", 1, 16)]
    results, diagnostics = converse(opening(TEXT), *asked)
    assert diagnostics == [[]]
    assert results["definition"][0]["range"]["start"] == {"line": 1, "character": 2}
    assert "genx.uadd_sat" in results["hover"]["contents"]["value"]
    results, _ = converse(opening(TEXT.replace("uadd_sat %x, %x : vector<8xi8>", "")), question("completion", 1, 14))
    assert "uadd_sat" in [item["label"] for item in results["completion"]["items"]]


def test_it_runs_our_verifiers():
    _, [[diagnostic]] = converse(opening(TEXT.replace("i8", "f32")))
    assert diagnostic["range"]["start"]["line"] == 1 and "'genx.uadd_sat' op" in diagnostic["message"]
