"""Seeded random schemas of every draft, shaped to meet the compiler's quick routes."""

DRAFTS = {
    4: "http://json-schema.org/draft-04/schema#",
    6: "http://json-schema.org/draft-06/schema#",
    7: "http://json-schema.org/draft-07/schema#",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}
BASE = "formfit-test://schemas/"
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]
NAMES = ["a", "b", "c", "ab", "kind", "é", "x-1", "a name of more than thirty-two bytes"]
TAGS = ["cat", "dog", "owl", "a"]
STRINGS = ["", "b", "ab", "abc", "é😀", "12", *TAGS]
PATTERNS = ["^a", "b$", "^[a-c]$", "^x-", "o", "^.{2}$", "^(?!a)", "^[0-9]*$"]
# Each is exact as a double, so that the other validators' arithmetic is exact too.
NUMBERS = [-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.0, 2, 2.5, 3, 4.0, 6, 1 << 40]
SCALARS = [None, True, False, *NUMBERS, *STRINGS]


def some(rng, items, most, least=1):
    return rng.sample(items, rng.randint(least, most))


def any_value(rng, depth=2):
    roll = rng.random() if depth else 1
    if roll < 0.15:
        return [any_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    if roll < 0.35:
        return {name: any_value(rng, depth - 1) for name in some(rng, NAMES, 3, 0)}
    return rng.choice(SCALARS)


class Generator:
    """Makes one schema. `targets` maps each reference in it to a subschema that it may reach.

    Until a subschema has stepped into the value, it refers only to definitions from number
    `first` on, so no reference leads back to itself.
    """

    def __init__(self, rng, draft):
        self.rng = rng
        self.draft = draft
        self.targets = {}
        self.count = rng.choice([0, 1, 2, 3, 5])
        self.has_resources = rng.random() < 0.4
        self.dynamic_keyword = {2019: "$recursiveRef", 2020: "$dynamicRef"}.get(draft)
        self.tags = rng.choice([TAGS, TAGS, [0, 2, 4.0, False, "2"]])
        self.may_be_dynamic = False
        self.folder = "$defs" if draft >= 2019 else "definitions"
        self.groups = [self.type, self.choices, self.number, self.string, self.members]
        self.groups += [self.members, self.rare_members, self.items, self.rare_items]
        self.groups += [self.reference, self.reference, self.logic, self.logic, self.mixins]
        self.groups += [self.tagged_union, self.dependents, self.condition, self.unevaluated]
        self.groups += [self.tagged_conditions]
        # A schema with few sorts of keyword combines them in more ways.
        self.groups = [*some(rng, self.groups, len(self.groups), 3), self.type]

    def root(self):
        definitions = {f"d{i}": self.resource(f"d{i}", i + 1, 2) for i in range(self.count)}
        root = self.resource("root", 0, 3)
        for i, definition in enumerate(definitions.values()):
            self.targets[self.address(i)] = definition
        self.targets[self.address(-1)] = root
        self.targets["#"] = self.targets["#node"] = root
        root.update({"$schema": DRAFTS[self.draft], self.folder: definitions})
        return root

    def resource(self, name, first, depth):
        self.may_be_dynamic = bool(self.has_resources and self.dynamic_keyword)
        self.may_be_dynamic &= self.rng.random() < (0.3 if name == "root" else 0.9)
        schema = self.keywords(first, depth)
        if not self.has_resources:
            return schema
        if "$ref" in schema and self.draft < 2019:
            schema = {"allOf": [schema]}
        schema["id" if self.draft == 4 else "$id"] = BASE + name
        if self.may_be_dynamic:
            schema.update(
                {"$dynamicAnchor": "node"} if self.draft == 2020 else {"$recursiveAnchor": True}
            )
        return schema

    def address(self, index):
        if self.has_resources:
            return "root" if index < 0 else f"d{index}"
        return "#" if index < 0 else f"#/{self.folder}/d{index}"

    def keywords(self, first, depth):
        leaves = [self.type, self.type, self.choices, self.number, self.string, self.reference]
        schema = {}
        for _ in range(self.rng.choice([1, 1, 2, 2, 3] if depth > 0 else [0, 1, 1, 1, 2])):
            schema.update(self.rng.choice(self.groups if depth > 0 else leaves)(first, depth - 1))
        return schema

    def schema(self, first, depth):
        if self.draft > 4 and self.rng.random() < 0.07:
            return self.rng.random() < 0.6
        return self.keywords(first, depth)

    def child(self, depth):
        if self.may_be_dynamic and self.rng.random() < 0.3:
            return {self.dynamic_keyword: "#node" if self.draft == 2020 else "#"}
        return self.schema(-1, depth - self.rng.randrange(2))

    def closing(self, depth):
        return False if self.rng.random() < 0.5 else self.child(depth)

    def few(self, *makers):
        """Some of the keywords, each given as its name, its first draft and its maker."""
        known = [(name, make) for name, since, make in makers if self.draft >= since]
        return {name: make() for name, make in some(self.rng, known, min(len(known), 3))}

    def small(self):
        return self.rng.randrange(4)

    def names(self):
        return some(self.rng, NAMES[:5] if self.rng.random() < 0.8 else NAMES, 2)

    def type(self, *_):
        return {"type": self.rng.choice([self.rng.choice(TYPES), some(self.rng, TYPES, 5)])}

    def choices(self, *_):
        if self.draft > 4 and self.rng.random() < 0.3:
            return {"const": any_value(self.rng)}
        members = []
        for member in [any_value(self.rng) for _ in range(self.rng.randint(1, 9))]:
            members += [] if member in members else [member]
        return {"enum": members}

    def number(self, *_):
        def bound():
            return self.rng.choice(NUMBERS)

        schema = self.few(
            ("minimum", 4, bound),
            ("maximum", 4, bound),
            ("exclusiveMinimum", 6, bound),
            ("exclusiveMaximum", 6, bound),
            ("multipleOf", 4, lambda: self.rng.choice([0.5, 1, 1.5, 2, 3])),
        )
        for name in ("minimum", "maximum"):
            if self.draft == 4 and name in schema:
                schema["exclusive" + name.title()] = self.rng.random() < 0.5
        return schema

    def string(self, *_):
        return self.few(
            ("minLength", 4, self.small),
            ("maxLength", 4, self.small),
            ("pattern", 4, lambda: self.rng.choice(PATTERNS)),
        )

    def members(self, _, depth):
        schema = {"properties": {name: self.child(depth) for name in self.names()}}
        if self.rng.random() < 0.4:
            schema["required"] = self.names()
        if self.rng.random() < 0.25:
            schema["additionalProperties"] = self.closing(depth)
        return {**schema, "type": "object"} if self.rng.random() < 0.4 else schema

    def rare_members(self, _, depth):
        def patterns():
            return {pattern: self.child(depth) for pattern in some(self.rng, PATTERNS, 2)}

        return self.few(
            ("patternProperties", 4, patterns),
            ("additionalProperties", 4, lambda: self.closing(depth)),
            ("required", 4, self.names),
            ("minProperties", 4, self.small),
            ("maxProperties", 4, self.small),
            ("propertyNames", 6, lambda: self.child(depth)),
        )

    def items(self, _, depth):
        if self.rng.random() < 0.5:
            return {"items": self.child(depth)}
        prefix, rest = (
            ("prefixItems", "items") if self.draft == 2020 else ("items", "additionalItems")
        )
        schema = {prefix: [self.child(depth) for _ in range(self.rng.randint(1, 3))]}
        return {**schema, rest: self.closing(depth)} if self.rng.random() < 0.4 else schema

    def rare_items(self, _, depth):
        if self.draft > 4 and self.rng.random() < 0.6:
            counts = {
                name: self.small() for name in some(self.rng, ["minContains", "maxContains"], 2, 0)
            }
            return {"contains": self.child(depth), **(counts if self.draft >= 2019 else {})}
        return self.few(
            ("minItems", 4, self.small),
            ("maxItems", 4, self.small),
            ("uniqueItems", 4, lambda: True),
        )

    def reference(self, first, _):
        if first >= self.count:
            return {}
        return {"$ref": self.address(self.rng.randrange(first, self.count))}

    def logic(self, first, depth):
        keyword = self.rng.choice(["allOf", "anyOf", "anyOf", "oneOf", "oneOf", "not"])
        if keyword == "not":
            return {"not": self.schema(first, depth)}
        return {keyword: [self.schema(first, depth) for _ in range(self.rng.randint(1, 3))]}

    def mixins(self, first, depth):
        makers = [self.members, self.members, self.members, self.reference, self.keywords]
        parts = [make(first, depth) for make in self.rng.choices(makers, k=self.rng.randint(1, 4))]
        return {"allOf": parts, **(self.members(first, depth) if self.rng.random() < 0.4 else {})}

    def tagged_branch(self, first, depth):
        roll = self.rng.random()
        if roll < 0.15:
            return self.schema(first, depth)
        if roll < 0.3 and depth >= 0:
            return self.tagged_union(first, depth - 1)
        tag = {"enum": some(self.rng, [*self.tags, 1, None], 2)}
        if self.draft > 4 and self.rng.random() < 0.5:
            tag = {"const": self.rng.choice(self.tags)}
        if self.rng.random() < 0.15:
            tag = {self.rng.choice(["allOf", "anyOf"]): [tag, self.child(0)]}
        branch = self.members(first, depth)
        branch["properties"]["kind"] = tag
        if self.rng.random() < 0.6:
            branch["required"] = ["kind"]
        return {"allOf": [self.schema(first, depth), branch]} if roll > 0.8 else branch

    def tagged_union(self, first, depth):
        branches = [self.tagged_branch(first, depth) for _ in range(self.rng.randint(2, 4))]
        return {self.rng.choice(["anyOf", "oneOf"]): branches}

    def tagged_conditions(self, first, depth):
        def condition():
            schema = self.condition(first, depth)
            return schema | {"if": self.tagged_branch(first, 0)} if "if" in schema else schema

        return {"allOf": [condition() for _ in range(self.rng.randint(2, 4))]}

    def dependents(self, first, depth):
        lists = {name: self.names() for name in self.names()}
        schemas = {name: self.schema(first, depth) for name in self.names()}
        if self.draft < 2019:
            return {"dependencies": lists | schemas}
        return self.few(
            ("dependentRequired", 2019, lambda: lists), ("dependentSchemas", 2019, lambda: schemas)
        )

    def condition(self, first, depth):
        if self.draft < 7:
            return self.logic(first, depth)
        names = ["if", *some(self.rng, ["then", "else"], 2, 0)]
        return {name: self.schema(first, depth) for name in names}

    def unevaluated(self, first, depth):
        makers = [self.mixins, self.logic, self.reference, self.condition, self.dependents]
        makers += [self.tagged_union, self.items, self.rare_items, self.rare_members]
        makers += [self.members, self.tagged_conditions]
        schema = self.rng.choice(makers)(first, depth)
        if self.draft >= 2019:
            for name in some(self.rng, ["unevaluatedProperties", "unevaluatedItems"], 2):
                schema[name] = self.closing(depth)
        return schema
