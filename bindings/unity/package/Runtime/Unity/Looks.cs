using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Meshblade
{
    /// <summary>What the cut faces of one material show.</summary>
    [Serializable]
    public struct Inside
    {
        public Material surface, material;
    }

    /// <summary>Gives pieces their parent's materials and renderer settings.</summary>
    internal sealed class Looks
    {
        /// <summary>Unity ends the name of a material with this when a script takes it as one renderer's own.</summary>
        private const string InstanceSuffix = " (Instance)";

        /// <summary>The parent's materials with their submeshes. One that repeats a submesh is drawn over it.</summary>
        private readonly List<(int Submesh, Material Material)> layers = new List<(int, Material)>();
        private readonly List<(int Submesh, Material Material)> chosen = new List<(int, Material)>();
        private readonly List<Material> materials = new List<Material>();
        private readonly MaterialPropertyBlock block = new MaterialPropertyBlock();
        private Tracked parent;

        /// <summary>The submeshes of an uncut object whose caps are kept apart. In a whole model, all are.</summary>
        public (int[] Submeshes, Inside[] Insides) InsidesOf(Tracked tracked)
        {
            ReadSurfaces(tracked);
            var wanted = tracked.Sliceable.insides ?? Array.Empty<Inside>();
            var found = layers.GroupBy(layer => layer.Submesh, layer => layer.Material)
                .Select(drawn => (drawn.Key, Inside: new Inside { surface = drawn.First(), material = Array.Find(wanted, inside => IsMadeFrom(drawn.First(), inside.surface)).material }))
                .Where(submesh => tracked.Whole != null || submesh.Inside.material != null).ToArray();
            return (Array.ConvertAll(found, submesh => submesh.Key), Array.ConvertAll(found, submesh => submesh.Inside));
        }

        /// <summary>Takes the look of something that is cut, for <see cref="Paint"/>.</summary>
        public void Read(Tracked tracked)
        {
            ReadSurfaces(parent = tracked);
            var (cap, given) = (tracked.Source.CapSubmesh, tracked.Sliceable.capMaterial);
            layers.Add((cap, given != null ? given : materials.Count > 0 ? materials[0] : null));
            for (var k = 0; k < tracked.Insides.Length; k++)
            {
                var inside = tracked.Insides[k];
                layers.Add((cap + 1 + k, inside.material != null ? inside.material : given != null ? given : inside.surface));
            }
        }

        /// <summary>Sets a piece's materials, and returns the submesh of each. Copies of the parent's own materials,
        /// which a script may destroy with it, are added to <paramref name="copies"/> if there is such a list.</summary>
        public int[] Paint(Tracked piece, PieceArrays arrays, List<Material> copies)
        {
            chosen.Clear();
            // Each submesh keeps its place, but for those of a whole model, of which most are empty.
            foreach (var isOverlay in Passes)
                for (var k = 0; k < layers.Count; k++)
                    if (isOverlay == (k > 0 && layers[k].Submesh == layers[k - 1].Submesh) && (!parent.Source.IsModel || arrays.HasTriangles(layers[k].Submesh))) chosen.Add(layers[k]);
            var (slots, painted) = (new int[chosen.Count], new Material[chosen.Count]);
            for (var k = 0; k < slots.Length; k++) (slots[k], painted[k]) = (chosen[k].Submesh, Kept(chosen[k].Material, copies));
            piece.Renderer.sharedMaterials = painted;
            piece.Insides = copies == null ? parent.Insides : Array.ConvertAll(parent.Insides, inside => new Inside { surface = Kept(inside.surface, copies), material = inside.material });
            if (piece != parent) CopySettings(parent.RendererOf(0), piece.Renderer);
            return slots;
        }

        private static readonly bool[] Passes = { false, true };

        private static bool IsMadeFrom(Material drawn, Material asset) => asset != null && drawn != null && (drawn == asset || drawn.name == asset.name + InstanceSuffix);

        private static Material Kept(Material material, List<Material> copies)
        {
            if (copies == null || material == null || !material.name.EndsWith(InstanceSuffix, StringComparison.Ordinal)) return material;
            copies.Add(new Material(material) { name = material.name });
            return copies[copies.Count - 1];
        }

        private void ReadSurfaces(Tracked tracked)
        {
            layers.Clear();
            if (tracked.Whole == null)
            {
                AddSurfaces(tracked, 0);
                return;
            }
            var first = 0;
            foreach (var part in tracked.Whole.Parts) first += AddSurfaces(part, first);
        }

        /// <summary>Returns the count of its submeshes. Unity draws any further materials over the last.</summary>
        private int AddSurfaces(Tracked tracked, int first)
        {
            tracked.Renderer.GetSharedMaterials(materials);
            var (count, slots) = (tracked.Source.CapSubmesh, tracked.Slots?.Length ?? tracked.Source.CapSubmesh);
            for (var submesh = 0; submesh < count; submesh++)
                for (var k = 0; k < Math.Max(slots, materials.Count); k++)
                    if (submesh == (tracked.Slots?[Math.Min(k, slots - 1)] ?? Math.Min(k, slots - 1)))
                        layers.Add((first + submesh, k < materials.Count ? materials[k] : materials.Count > 0 ? materials[0] : null));
            return count;
        }

        /// <summary>Every one is set, so that a pooled piece keeps nothing of its last use.</summary>
        private void CopySettings(Renderer from, Renderer to)
        {
            (to.enabled, to.forceRenderingOff, to.shadowCastingMode, to.receiveShadows) = (true, false, from.shadowCastingMode, from.receiveShadows);
            (to.renderingLayerMask, to.rendererPriority, to.sortingLayerID, to.sortingOrder) = (from.renderingLayerMask, from.rendererPriority, from.sortingLayerID, from.sortingOrder);
            (to.lightProbeUsage, to.reflectionProbeUsage, to.probeAnchor) = (from.lightProbeUsage, from.reflectionProbeUsage, from.probeAnchor);
            from.GetPropertyBlock(block);
            to.SetPropertyBlock(block.isEmpty ? null : block);
        }
    }
}
