// The colours of categories.

const PALETTE = [
  "#2a7f7a",
  "#d08a2e",
  "#5470b3",
  "#b9574f",
  "#7a9a45",
  "#8a64a8",
  "#3f9bbf",
  "#c26f9a",
  "#94734f",
  "#a9a032",
];
export const OTHER = "#98a1a3";
export const COLOURS = PALETTE.length;

export const colourAt = (rank) => PALETTE[rank] ?? OTHER;
