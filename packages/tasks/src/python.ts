/**
 * Speaks the line protocol for one function of a Python file. It is passed to Python as text, so that nothing has to
 * be installed there. The function gets those fields of a line that it has parameters for.
 */
const helper = `
import asyncio, importlib.util, inspect, json, os, sys, threading, traceback

path, name, field = sys.argv[1:]
replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
sys.argv = [path]
sys.path.insert(0, os.path.dirname(path))
spec = importlib.util.spec_from_file_location("whetstone_user_code", path)
module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
function = getattr(module, name, None)
if not callable(function):
    sys.exit(f"{os.path.basename(path)} has no function named {name}.")
parameters = inspect.signature(function).parameters
takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
lock = threading.Lock()
loop = asyncio.new_event_loop()
threading.Thread(target=loop.run_forever, daemon=True).start()

def answer(line):
    row = line.pop("id")
    given = {{"baseUrl": "base_url", "apiKey": "api_key"}.get(key, key): value for key, value in line.items()}
    try:
        result = function(**{key: value for key, value in given.items() if takes_all or key in parameters})
        if inspect.iscoroutine(result):
            result = asyncio.run_coroutine_threadsafe(result, loop).result()
        reply = result if isinstance(result, dict) and field in result else {field: result}
        text = json.dumps({**reply, "id": row}, allow_nan=False)
    except BaseException:
        text = json.dumps({"id": row, "error": traceback.format_exc(limit=-3).strip()})
    with lock:
        print(text, file=replies, flush=True)

for text in sys.stdin.buffer:
    threading.Thread(target=answer, args=(json.loads(text),)).start()
`;

/** The command for the function `name` of a file. A result that is no dict with `field` is that field's value. */
export function pythonCommand(path: string, name: string, field: "output" | "score"): string[] {
  const python = process.env.WHETSTONE_PYTHON || (process.platform === "win32" ? "python" : "python3");
  return [python, "-B", "-c", helper, path, name, field];
}
