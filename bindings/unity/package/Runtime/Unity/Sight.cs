using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Meshblade
{
    /// <summary>What a player can see.</summary>
    internal sealed class Sight
    {
        private readonly (int Layers, Plane[] Frustum)[] cameras = Array.ConvertAll(Camera.allCameras, camera => (camera.cullingMask, GeometryUtility.CalculateFrustumPlanes(camera)));

        /// <summary>Whether a camera had it in view when this was made. <c>isVisible</c> alone is true for a shadow too.</summary>
        public bool Sees(Renderer renderer)
        {
            if (!renderer.isVisible) return false;
            foreach (var (layers, frustum) in cameras)
                if ((layers >> renderer.gameObject.layer & 1) != 0 && GeometryUtility.TestPlanesAABB(frustum, renderer.bounds)) return true;
            return false;
        }

        public static bool DrawsAMesh(Renderer renderer) => renderer is MeshRenderer || renderer is SkinnedMeshRenderer;

        public static bool IsSwitchedOn(Renderer renderer) =>
            renderer.enabled && !renderer.forceRenderingOff && renderer.shadowCastingMode != ShadowCastingMode.ShadowsOnly && renderer.gameObject.activeInHierarchy;

        /// <summary>Whether it is only a lower level of detail, for which the finest one stands.</summary>
        public static bool IsCoarseLevel(Renderer renderer) => CoarseLevels(renderer.GetComponentInParent<LODGroup>(true)).Contains(renderer);

        /// <summary>Keeps the uncut levels of a renderer's group from coming back at a distance.</summary>
        public static void KeepToFinestLevel(Renderer renderer)
        {
            var group = renderer.GetComponentInParent<LODGroup>(true);
            if (group == null || !group.GetLODs().Any(level => level.renderers.Contains(renderer))) return;
            foreach (var coarse in CoarseLevels(group)) coarse.enabled = false;
            group.ForceLOD(0);
        }

        private static Renderer[] CoarseLevels(LODGroup group)
        {
            var levels = group != null ? group.GetLODs() : Array.Empty<LOD>();
            return levels.Length < 2 ? Array.Empty<Renderer>() : levels.Skip(1).SelectMany(level => level.renderers).Where(renderer => renderer != null).Except(levels[0].renderers).ToArray();
        }
    }
}
