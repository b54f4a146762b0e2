// Placing a small graph, in pixels, so that no two labels overlap. The same graph always gets the same places.
// A node has a width, a height and a set of neighbours. It is given the x and y of its box's centre.

const LINK_LENGTH = 105;
const STRETCH = 1.45; // labels are wider than they are tall
const TALLEST_GROUP = 480; // before overlaps are undone
const GAP = 12;
const GROUP_GAP = 34;

// Returns the height that the graph needs.
function placeNodes(nodes, width) {
  const groups = connectedGroups(nodes).map((members) => {
    spreadByDistance(members);
    layFlat(members, width);
    separate(members, width);
    return { members, ...bounds(members) };
  });
  return pack(groups, width);
}

function stepsFrom(start) {
  const steps = new Map([[start, 0]]);
  for (const [node, count] of steps) {
    for (const next of node.neighbours) if (!steps.has(next)) steps.set(next, count + 1);
  }
  return steps;
}

function connectedGroups(nodes) {
  const groups = [];
  for (const node of nodes) {
    if (!groups.some((group) => group.includes(node))) groups.push([...stepsFrom(node).keys()]);
  }
  return groups;
}

// Stress majorization: distances on the page approach those in the graph. The best of a few starts is kept.
function spreadByDistance(nodes) {
  const wanted = nodes.map((node) => {
    const steps = stepsFrom(node);
    // Nodes with many links need more room around them.
    const room = (other) => 9 * Math.max(0, node.neighbours.size + other.neighbours.size - 5) ** 0.75;
    return nodes.map((other) => steps.get(other) * LINK_LENGTH + room(other));
  });
  const starts = [2.4, 1.1, 3.9, 0.7, 5.3].map((turn) =>
    nodes.map((_, i) => [Math.cos(i * turn), Math.sin(i * turn)].map((part) => part * LINK_LENGTH * Math.sqrt(i + 1))),
  );
  const [best] = starts.map((points) => ({ points, stress: relax(points, wanted) })).sort((a, b) => a.stress - b.stress);
  nodes.forEach((node, i) => ([node.x, node.y] = best.points[i]));
}

// Moves the points, and returns the stress that remains.
function relax(points, wanted) {
  let stress = 0;
  for (let round = 0; round < 100; round++) {
    stress = 0;
    points.forEach((point, i) => {
      let [x, y, weights] = [0, 0, 0];
      points.forEach((other, j) => {
        if (i === j) return;
        const [dx, dy] = [point[0] - other[0], point[1] - other[1]];
        const distance = Math.sqrt(dx * dx + dy * dy) || 1;
        const weight = 1 / wanted[i][j] ** 2;
        x += weight * (other[0] + (wanted[i][j] * dx) / distance);
        y += weight * (other[1] + (wanted[i][j] * dy) / distance);
        weights += weight;
        stress += weight * (distance - wanted[i][j]) ** 2;
      });
      points[i] = [x / weights, y / weights];
    });
  }
  return stress;
}

// Turn a group so that its long axis runs across the page, and fit it to the screen.
function layFlat(nodes, width) {
  const mean = (value) => nodes.reduce((sum, node) => sum + value(node), 0) / nodes.length;
  const [midX, midY] = [mean((node) => node.x), mean((node) => node.y)];
  const angle = 0.5 * Math.atan2(
    2 * mean((node) => (node.x - midX) * (node.y - midY)),
    mean((node) => (node.x - midX) ** 2 - (node.y - midY) ** 2),
  );
  for (const node of nodes) {
    const [x, y] = [node.x - midX, node.y - midY];
    node.x = x * Math.cos(angle) + y * Math.sin(angle);
    node.y = y * Math.cos(angle) - x * Math.sin(angle);
  }
  const xs = nodes.map((node) => node.x);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const stretch = Math.min(STRETCH, (width - Math.max(...nodes.map((node) => node.width))) / (right - left));
  const ys = nodes.map((node) => node.y);
  const squeeze = Math.min(1, TALLEST_GROUP / (Math.max(...ys) - Math.min(...ys)));
  for (const node of nodes) [node.x, node.y] = [(node.x - (left + right) / 2) * stretch, node.y * squeeze];
}

// Push overlapping boxes apart, the shorter way. Where the page's edge is in the way, only up and down will do.
function separate(nodes, width) {
  for (let round = 0, moved = true; moved && round < 400; round++) {
    moved = round < 60 && clearLinks(nodes);
    nodes.forEach((one, i) => {
      for (const other of nodes.slice(i + 1)) {
        const gap = one.neighbours.has(other) ? 4 * GAP : GAP; // leave the link in sight
        const overlap = {
          x: (one.width + other.width) / 2 + gap - Math.abs(one.x - other.x),
          y: (one.height + other.height) / 2 + gap - Math.abs(one.y - other.y),
        };
        if (overlap.x <= 0 || overlap.y <= 0) continue;
        const axis = overlap.x < overlap.y && round < 100 ? "x" : "y";
        const push = (overlap[axis] / 2 + 0.5) * (one[axis] < other[axis] ? -1 : 1);
        one[axis] += push;
        other[axis] -= push;
        moved = true;
      }
      const reach = (width - one.width) / 2;
      one.x = Math.max(-reach, Math.min(reach, one.x));
    });
  }
}

// Nudge boxes off the links that pass under them. Returns whether any had to move.
function clearLinks(nodes) {
  let moved = false;
  for (const from of nodes) {
    for (const to of from.neighbours) {
      const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
      const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
      for (const node of nodes) {
        const along = (node.x - from.x) * dx + (node.y - from.y) * dy;
        const aside = (node.y - from.y) * dx - (node.x - from.x) * dy;
        const reach = (Math.abs(dy) * node.width + Math.abs(dx) * node.height + GAP) / 2;
        if (node === from || node === to || along < 0 || along > length || Math.abs(aside) >= reach) continue;
        const step = aside < 0 ? -1 : 1;
        [node.x, node.y] = [node.x - step * dy, node.y + step * dx];
        moved = true;
      }
    }
  }
  return moved;
}

function bounds(nodes) {
  const edge = (pick, sign, axis, size) => pick(...nodes.map((node) => node[axis] + (sign * node[size]) / 2));
  const [left, top] = [edge(Math.min, -1, "x", "width"), edge(Math.min, -1, "y", "height")];
  return { left, top, width: edge(Math.max, 1, "x", "width") - left, height: edge(Math.max, 1, "y", "height") - top };
}

// The tallest group starts a row. Smaller ones fill it from the left, stacked where there is room.
function pack(groups, width) {
  const total = (parts, size) => parts.reduce((sum, part) => sum + part[size] + GROUP_GAP, 0);
  const rows = [];
  for (const group of groups.sort((one, other) => other.height - one.height)) {
    const stack = rows
      .flatMap((row) => row.stacks.filter((each) => total(each.groups, "height") + group.height <= row.height))
      .find((each) => group.width <= each.width);
    const row = rows.find((each) => total(each.stacks, "width") + group.width + GROUP_GAP <= width);
    const alone = { width: group.width, groups: [group] };
    if (row) row.stacks.push(alone);
    else if (stack) stack.groups.push(group);
    else rows.push({ height: group.height, stacks: [alone] });
  }
  // The starts of parts that are spread evenly over a length.
  const spread = (parts, size, length) => {
    const spare = (length - total(parts, size)) / parts.length + GROUP_GAP;
    return parts.map((_, i) => total(parts.slice(0, i), size) + i * (spare - GROUP_GAP) + spare / 2);
  };
  rows.forEach((row, r) => {
    const lefts = spread(row.stacks, "width", width);
    row.stacks.forEach((stack, s) => {
      const tops = spread(stack.groups, "height", row.height + GROUP_GAP);
      stack.groups.forEach((group, g) => {
        for (const node of group.members) {
          node.x += lefts[s] + (stack.width - group.width) / 2 - group.left;
          node.y += total(rows.slice(0, r), "height") + tops[g] - group.top;
        }
      });
    });
  });
  return total(rows, "height");
}
