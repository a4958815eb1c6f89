/** A protobuf message's strings, bytes and messages with this field number. */
export function fieldsOf(message: Buffer, number: number): Buffer[] {
  let offset = 0;
  const varint = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = message.readUInt8(offset++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  const found = [];
  while (offset < message.length) {
    const [tag, value] = [varint(), varint()];
    const bytes = tag % 8 === 2 ? message.subarray(offset, (offset += value)) : undefined;
    if (bytes && tag >> 3 === number) found.push(bytes);
  }
  return found;
}
