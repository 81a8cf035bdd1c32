// What a download is for, which tells a user more than a model's id does.

import type { ModelState } from '../api/types/ModelState';

/** It completes "Downloading …". */
export function purposeOf(name: string, model: ModelState): string {
  if (model.missing.some((missing) => missing.name === name && missing.reranker)) return 'the model that orders hits';
  const searchesByMeaning = [model.name, model.switching_to, model.offer?.name].includes(name);
  return searchesByMeaning ? 'the model that searches by meaning' : 'a model';
}
