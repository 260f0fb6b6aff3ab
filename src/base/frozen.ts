// Read-only at every depth, for the compiler alone: nothing is frozen at run time.

export type Frozen<Value> =
  Value extends ReadonlyMap<infer Key, infer Item>
    ? ReadonlyMap<Key, Frozen<Item>>
    : Value extends ReadonlySet<infer Item>
      ? ReadonlySet<Frozen<Item>>
      : { readonly [Field in keyof Value]: Frozen<Value[Field]> }
