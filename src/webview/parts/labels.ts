const formatter = (options: Intl.DateTimeFormatOptions): ((time: string | Date) => string) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (time) => format.format(new Date(time));
};

export const dayLabel = formatter({ dateStyle: "medium" });
export const fullDayLabel = formatter({ dateStyle: "full" });
