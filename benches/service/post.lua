-- Posts the file named after `--`, and counts the replies that are not a success.

local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = assert(io.open(args[1])):read("*a")
  failures = 0
end

function response(status, _, body)
  if status ~= 200 or not body:find('"success":true', 1, true) then
    failures = failures + 1
  end
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do
    failed = failed + thread:get("failures")
  end
  print(string.format(
    '{"requests_per_second": %.0f, "p50_ms": %.2f, "p99_ms": %.2f, "errors": %d}',
    summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000, failed))
end
