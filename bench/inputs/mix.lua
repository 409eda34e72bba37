-- A mix of what Lua programs do: calls, tables, strings, closures, coroutines.
-- Usage: lua mix.lua SEED ROUNDS

local state, rounds = tonumber(arg[1]), tonumber(arg[2])

local function random(limit)
  state = (state * 1103515245 + 12345) % 2147483648
  return (state >> 8) % limit + 1
end

local function tree(depth)
  if depth == 0 then return {} end
  return { tree(depth - 1), tree(depth - 1) }
end

local function size(node)
  return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local function sorting()
  local list = {}
  for i = 1, 20000 do list[i] = random(1000000) end
  table.sort(list, function(a, b) return a > b end)
  return list[1] + list[#list]
end

local function words()
  local parts, counts, most = {}, {}, 0
  for i = 1, 30000 do
    parts[i] = string.format("%s%d", string.char(96 + random(26)):rep(random(4)), random(50))
  end
  for word in table.concat(parts, " "):gsub("%d%d", "#"):gmatch("%S+") do
    counts[word] = (counts[word] or 0) + 1
  end
  for _, count in pairs(counts) do most = math.max(most, count) end
  return most
end

local function primes(limit)
  local composite, found = {}, 0
  for n = 2, limit do
    if not composite[n] then
      found = found + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return found
end

local Vector = {}
Vector.__index = Vector
function Vector.new(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return Vector.new(a.x + b.x, a.y + b.y) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local function walk()
  local at, farthest = Vector.new(0, 0), 0
  for _ = 1, 60000 do
    at = at + Vector.new(random(3) - 2.0, random(3) - 2.0)
    farthest = math.max(farthest, at:length())
  end
  return math.floor(farthest)
end

local function generate()
  local sum = 0
  for value in coroutine.wrap(function()
    for i = 1, 40000 do coroutine.yield(i % 7) end
  end) do
    sum = sum + value
  end
  return sum
end

local function fibonacci(n)
  return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

for _ = 1, rounds do
  print(size(tree(15)), sorting(), words(), primes(200000 + random(1000)), walk(),
    generate(), fibonacci(26))
end
