/** The address in the last 20 bytes of a word. A word that fills all 32, such as a Solana key, stays whole. */
export const addressOf = (word: string): string => (/^0x0{24}/.test(word) ? `0x${word.slice(26)}` : word);
